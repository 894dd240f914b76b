/** The version of the file that remembers rejections. */
export const REJECTIONS_FORMAT = 1

import { closeShifts } from "./jobs/close-shifts"

async function every(seconds: number, job: () => Promise<void>): Promise<never> {
  for (;;) {
    await job().catch((error) => console.error(job.name, error))
    await Bun.sleep(seconds * 1000)
  }
}

await Promise.all([every(300, closeShifts)])

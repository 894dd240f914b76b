#!/usr/bin/env -S bun --no-env-file --config=/dev/null --tsconfig-override=/dev/null
import { render, Text } from "ink"

render(<Text>A bare Ink program</Text>, { interactive: true })

// Parses each line of a file. The ceilings are plain JavaScript, so that no compiler's start-up is timed.
import { createReadStream } from 'node:fs';

let rest = '';
for await (const chunk of createReadStream(process.argv[2], 'utf8')) {
  const lines = (rest + chunk).split('\n');
  rest = lines.pop();
  for (const line of lines) JSON.parse(line);
}
process.send('parsed');

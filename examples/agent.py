import os
import sys

from sender import Sender

monitor = Sender(os.environ["SHADOWEVAL_URL"], token=os.environ.get("INGEST_TOKEN"))

for n in range(int(sys.argv[1]) if len(sys.argv) > 1 else 3):
    monitor.send({"request_id": f"req-{n}", "input": "Where is my card?", "output": "Thank you. It is on its way."})

monitor.close()
print(f"dropped {monitor.dropped}")

"""A client of service.py that retries and branches from the same catalog.

python examples/client.py http://127.0.0.1:8000 clip.mp4 [QUALITY]
"""

import sys
import time
from pathlib import Path
from typing import Any

import httpx

from faultbook.runtime import Catalog, ProblemError
from faultbook.runtime.httpx import RetryTransport

catalog = Catalog.load(Path(__file__).with_name("catalog.json"))


def connect(url: str, **retry_options: Any) -> httpx.Client:
    return httpx.Client(base_url=f"{url}/api/v1alpha1", transport=RetryTransport(catalog, **retry_options))


def create_run(client: httpx.Client, video: str, quality: str = "draft", key: str | None = None) -> Any:
    """Without `key`, the transport makes one."""
    headers = {"Idempotency-Key": key} if key else {}
    response = client.post("/runs", json={"video": video, "quality": quality}, headers=headers)
    catalog.raise_for(response)
    return response.json()


def wait_for(client: httpx.Client, run_id: str) -> Any:
    while True:
        response = client.get(f"/runs/{run_id}")
        catalog.raise_for(response)
        run = response.json()
        if run["status"] in ("succeeded", "failed"):
            return run
        time.sleep(1)


def main(url: str, video: str, quality: str = "draft") -> int:
    with connect(url) as client:
        try:
            run = wait_for(client, create_run(client, video, quality)["id"])
        except ProblemError as error:
            print(error)
            if admitted := error.problem.extensions.get("admitted_values"):
                print("Choose from:", *admitted)
            return 1
    print(run["id"], run["status"])
    if failure := catalog.parse_async(run):
        print(f"{failure.code}: {failure.next_action}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

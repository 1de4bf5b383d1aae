"""A small FastAPI service that raises its errors from the catalog.

    faultbook export catalog --out examples/catalog.json
    uvicorn --app-dir examples service:app

Its routes, fields and limits are made up for the example. All state is in memory.
"""

import asyncio
import math
import time
import uuid
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Header
from pydantic import BaseModel

from faultbook.runtime import Catalog, ProblemError
from faultbook.runtime.fastapi import install, problems

catalog = Catalog.load(Path(__file__).with_name("catalog.json"))
app = FastAPI(responses=problems(catalog, "rate-limit-exceeded", "service-unavailable"))
install(app, catalog, request_id=lambda request: f"req_{uuid.uuid4()}")

QUALITIES = ["draft", "full"]
NOT_NOW = (429, 503)  # the work has not begun, and the client will send the same key again


class NewRun(BaseModel):
    video: str
    quality: str = "draft"


class Service:
    def __init__(self) -> None:
        self.runs: dict[str, dict[str, Any]] = {}
        self.keys: dict[str, tuple[NewRun, asyncio.Task[dict[str, Any]]]] = {}
        self.available = True
        self.limit = 5  # requests in a second
        self.window_end = 0.0
        self.used = 0

    async def admit(self) -> None:
        now = time.monotonic()
        if now >= self.window_end:
            self.window_end, self.used = now + 1, 0
        if self.used >= self.limit:
            wait = math.ceil(self.window_end - now)
            raise catalog.error("rate-limit-exceeded", headers={"Retry-After": wait})
        self.used += 1

    async def start_once(self, key: str, request: NewRun) -> dict[str, Any]:
        """A key keeps its first outcome, a failure included, unless that was a 429 or a 503.

        A real service keeps keys in its database, for each customer, and lets them expire.
        """
        if key not in self.keys:
            self.keys[key] = (request, asyncio.create_task(self.start_or_release(key, request)))
            return await asyncio.shield(self.keys[key][1])
        first_request, work = self.keys[key]
        if request != first_request:
            raise catalog.error("idempotency-payload-mismatch")
        if not work.done():
            raise catalog.error("idempotency-in-flight")
        return work.result()

    async def start_or_release(self, key: str, request: NewRun) -> dict[str, Any]:
        try:
            return await self.start(request)
        except ProblemError as error:
            if error.problem.status in NOT_NOW:
                del self.keys[key]  # or every retry would replay this failure
            raise

    async def start(self, request: NewRun) -> dict[str, Any]:
        if not self.available:
            raise catalog.error("service-unavailable")
        accepted = {"id": f"run_{len(self.runs) + 1}", "status": "queued"}
        if request.video.endswith(".mp4"):
            outcome: dict[str, Any] = {"status": "succeeded"}
        else:
            outcome = {"status": "failed", "error": catalog.async_error("processing_failed")}
        self.runs[accepted["id"]] = accepted | outcome
        return accepted


service = Service()


async def admit() -> None:
    await service.admit()


@app.post(
    "/api/v1alpha1/runs",
    status_code=202,
    dependencies=[Depends(admit)],
    responses=problems(
        catalog, "unprocessable-entity", "idempotency-in-flight", "idempotency-payload-mismatch"
    ),
)
async def create_run(request: NewRun, idempotency_key: Annotated[str, Header()]) -> dict[str, Any]:
    if request.quality not in QUALITIES:
        raise catalog.error("unprocessable-entity", admission_constant="QUALITY", admitted_values=QUALITIES)
    return await service.start_once(idempotency_key, request)


@app.get(
    "/api/v1alpha1/runs/{run_id}",
    dependencies=[Depends(admit)],
    responses=problems(catalog, "resource-not-found"),
)
async def get_run(run_id: str) -> dict[str, Any]:
    if run_id not in service.runs:
        raise catalog.error("resource-not-found", detail="There is no run with this ID.")
    return service.runs[run_id]

from fastapi import FastAPI, HTTPException
from fastapi.responses import PlainTextResponse
from shared import OPTIONS, catalog, fail
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from faultbook.runtime.starlette import install

app = FastAPI(debug=True)
install(app, catalog, **OPTIONS)
app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1"])


@app.middleware("http")
async def stamp(request, call_next):
    if "x-fail" in request.headers:
        fail(request.headers["x-fail"])
    response = await call_next(request)
    response.set_cookie("stamp", "1")
    return response


app.add_middleware(CORSMiddleware, allow_origins=["*"])
app.get("/fail/{how}")(fail)


@app.get("/denied")
def denied():
    raise HTTPException(403)


@app.get("/own")
def own():
    return PlainTextResponse("my own words", 400)


@app.get("/moved")
def moved():
    raise HTTPException(307, headers={"Location": "/own"})

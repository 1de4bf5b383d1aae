from flask import Flask, abort, redirect, request
from shared import OPTIONS, catalog, fail

from faultbook.runtime.flask import install

app = Flask(__name__)
app.config.update(DEBUG=True, TRUSTED_HOSTS=["127.0.0.1"])
install(app, catalog, **OPTIONS)


@app.before_request
def maybe_fail():
    if "x-fail" in request.headers:
        fail(request.headers["x-fail"])


@app.after_request
def stamp(response):
    response.set_cookie("stamp", "1")
    response.headers["Access-Control-Allow-Origin"] = "*"
    return response


app.get("/fail/<how>")(fail)
app.add_url_rule("/denied", "denied", lambda: abort(403))
app.add_url_rule("/own", "own", lambda: ("my own words", 400))
app.add_url_rule("/moved", "moved", lambda: abort(redirect("/own", 307)))

if __name__ == "__main__":
    import sys

    app.run("127.0.0.1", int(sys.argv[1]), use_reloader=False, use_debugger=False)

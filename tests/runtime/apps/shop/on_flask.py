import sys

from domain import OPTIONS, catalog, fail, get_invoice
from flask import Flask, abort, request

from faultbook.runtime.flask import install

app = Flask(__name__)
install(app, catalog, **OPTIONS)
app.get("/invoices/<invoice_id>")(get_invoice)
app.get("/fail/<how>")(fail)
app.add_url_rule("/own", "own", lambda: ("my own words", 400))
app.add_url_rule("/private", "private", lambda: abort(401))
app.add_url_rule("/invoices", "create", lambda: request.get_json(), methods=["POST"])
app.run("127.0.0.1", int(sys.argv[1]))

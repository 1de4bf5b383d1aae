"""A Japanese form in an English browser, against servers whose project is new."""

import sys

import pytest
from playwright.sync_api import expect

from support import free_port, node_package, program, server, succeed, write
from support.exports import run

PAGE = """\
<!doctype html>
<html lang="ja">
<meta charset="utf-8">
<form>
  <p><label>件名 <input name="subject"></label> <output></output></p>
  <p><label>品名 <input name="lines.0.name"></label> <output></output></p>
  <p><label>数量 <input name="lines.0.count"></label> <output></output></p>
  <p><label>宛先 <input name="customer"></label> <output></output></p>
  <button>送信</button>
</form>
<script src="form.js"></script>
"""
SCRIPT = """\
import { fieldErrors, readProblem } from "./errors.ts";

const form = document.forms[0];
form.onsubmit = async (event) => {
  event.preventDefault();
  const typed = (name) => form.elements[name].value || undefined;
  const lines = [{ name: typed("lines.0.name"), count: Number(typed("lines.0.count")) }];
  const body = JSON.stringify({ subject: typed("subject"), customer: typed("customer"), lines });
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("/orders", { method: "POST", headers, body });
  const messages = fieldErrors(await readProblem(response), "ja");
  for (const input of form.querySelectorAll("input")) {
    input.closest("p").querySelector("output").value = messages[input.name]?.join(" ") ?? "";
  }
};
"""
FASTAPI = """\
import sys

import uvicorn
from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field

from faultbook.runtime import Catalog
from faultbook.runtime.fastapi import install

class Line(BaseModel):
    name: str = Field(max_length=5)
    count: int = Field(gt=0)

class Order(BaseModel):
    subject: str
    customer: str
    lines: list[Line]

app = FastAPI()
install(app, Catalog.load("catalog.json"), negotiate_language=True)

@app.post("/orders")
def order(order: Order): ...

app.mount("/", StaticFiles(directory="public", html=True))
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="warning")
"""
EXPRESS = """\
import express from "express";
import * as z from "zod";
import { installExpress, invalidFields } from "./errors.ts";

const Line = z.object({ name: z.string().max(5), count: z.int().gt(0) });
const Order = z.object({ subject: z.string(), customer: z.string(), lines: z.array(Line) });

const app = express().use(express.static("public"), express.json());
installExpress(app, { negotiateLanguage: true });
app.post("/orders", (request, response) => {
  const result = Order.safeParse(request.body);
  if (!result.success) throw invalidFields(result);
  response.json(null);
});
app.listen(Number(process.argv[2]), "127.0.0.1");
"""


@pytest.fixture(scope="module")
def new_project(tmp_path_factory):
    folder, esbuild = tmp_path_factory.mktemp("form"), node_package(".bin/esbuild")
    succeed(folder, "init", "--name", "Orders", "--site-url", "http://127.0.0.1/")
    succeed(folder, "new", "validation-error", "--status", "422")
    succeed(folder, "export", "catalog", "--out", "catalog.json")
    succeed(folder, "export", "typescript", "--out", "errors.ts")
    write(folder, {"public/index.html": PAGE, "form.js": SCRIPT, "app.py": FASTAPI, "app.js": EXPRESS})
    (folder / "node_modules").symlink_to(node_package("zod").parent)
    run([esbuild, "--bundle", "form.js", "--outdir=public"], folder)
    run([esbuild, "--bundle", "app.js", "--packages=external", "--format=esm", "--outfile=app.mjs"], folder)
    return folder


@pytest.mark.parametrize("app", ["app.py", "app.mjs"])
def test_each_field_gets_its_japanese_message(new_project, browser, app):
    port = free_port()
    command = [sys.executable if app == "app.py" else program("node"), app, port]
    with server(command, port, cwd=new_project) as url, browser.new_page(locale="en-US") as page:
        page.goto(url)
        for label, typed in {"件名": "注文", "品名": "hunter2", "数量": "0"}.items():
            page.get_by_label(label).fill(typed)
        with page.expect_response("**/orders") as exchange:
            page.get_by_role("button").click()
        assert exchange.value.headers["content-language"] == "en"
        assert "hunter2" not in exchange.value.text()
        expect(page.locator("output")).to_have_text(
            [
                "",
                "5 文字以内で入力してください。",
                "0 より大きい値を入力してください。",
                "この項目は必須です。",
            ],
            timeout=30_000,
        )

"""A page's notice about its translation is about its own text, not the titles of pages that it links to."""

from support import ENTRY, SETTINGS, succeed, write
from support.site import Page

GUIDE = "# x\n\n{{ faultbook:problems }}\n\n{{ faultbook:async-errors }}\n\n{{ faultbook:link stale }}\n"
FILES = {
    "registry/registry.yaml": SETTINGS
    + "groups: {aged: {title: {en: Before, ja: 請求}}, bare: {title: Bare}}\n",
    "registry/problems/stale.yaml": "status: 404\ntitle: {en: Before, ja: 見つかりません}\n",
    "registry/problems/english.yaml": "status: 404\ntitle: English\n",
    "registry/async/stale-job.yaml": "title: {en: Before, ja: 失敗しました}\n",
    "registry/problems/related.yaml": ENTRY + "related: [stale, english, async/stale-job]\n",
    "registry/problems/to-stale.yaml": ENTRY + "deprecated: {replaced_by: stale}\n",
    "registry/problems/to-english.yaml": ENTRY + "deprecated: {replaced_by: english}\n",
    "registry/problems/aged/member.yaml": ENTRY,
    "registry/problems/bare/member.yaml": ENTRY,
    "docs/en/guide.md": GUIDE,
    "docs/ja/guide.md": GUIDE,
}


def test_only_the_page_that_owns_a_title_has_the_notice(project):
    succeed(write(project, FILES), "translations", "--accept")
    write(project, {file: text.replace("Before", "After") for file, text in FILES.items()})
    succeed(project, "build")
    root = project / "site/ja"
    texts = {path.parent.relative_to(root).as_posix(): Page(path).text for path in root.rglob("index.html")}
    outdated = {path for path, text in texts.items() if "古い可能性があります" in text}
    untranslated = {path for path, text in texts.items() if "一部はまだ翻訳されていない" in text}
    assert outdated == {"errors/stale", "errors/async/stale-job", "errors/aged"}
    assert untranslated == {"errors/english", "errors/bare"}
    assert (root / "llms-full.txt").read_text("utf-8").count("古い可能性があります") == 2
    assert Page(root / "errors/related/index.html").find("a", href="../english/")[0]["lang"] == "en"

import os
from urllib.parse import urlsplit

import polars as pl
import psutil
import pytest
from playwright.sync_api import expect

MARKUP = '<img src=x onerror="alert(1)"></script><b>&amp;{{7*7}}'


def test_only_loopback_with_the_token_the_host_and_the_origin(server):
    url = urlsplit(server.url)
    sockets = [one for one in psutil.Process().net_connections() if one.status == "LISTEN"]
    assert {one.laddr.ip for one in sockets if one.laddr.port == url.port} == {"127.0.0.1"}
    assert len(url.path) > 32

    json = {"Content_Type": "application/json"}
    for path in (
        "/",
        "/api/status",
        "/page/main.js",
        f"{url.path[:-2]}/",
        f"{url.path[:-1]}x/api/tree",
        "/%C3%A9/",
    ):
        assert server.request(path)[0] == server.request(path, "{}", **json)[0] == 403
    for header in (
        {"Host": f"site.example:{url.port}"},
        {"Host": "localhost.example:80"},
        {"Origin": "http://site.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert server.request(**header)[0] == server.request("api/tree", "{}", **json, **header)[0] == 403
    assert server.request("api/tree", "{}", Origin=f"http://{url.netloc}", **json)[0] == 200
    status, headers, _ = server.request(Host=f"localhost:{url.port}")
    assert status == 200 and "default-src 'none'" in headers["Content-Security-Policy"]
    assert "Set-Cookie" not in headers and "Access-Control-Allow-Origin" not in headers


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes.")
def test_the_work_and_the_address_are_private(server):
    store = server.work.store
    assert store.folder.stat().st_mode & 0o077 == store.scratch.stat().st_mode & 0o077 == 0


def test_no_other_file_is_served(server):
    for path in (
        "page/../store.py",
        "page/..%2fstore.py",
        "report/..%5cdocument.py",
        "download/../address",
        "download/../../work.sqlite",
        "download/x/../../../../answers.csv",
    ):
        assert server.request(path)[0] == 404
    assert server.request("page/main.js")[0] == 200
    with pytest.raises(ValueError, match="no download"):
        server.finished(server.call("export", what="model", format="../../answers.csv", asked={}))


def test_a_pasted_tree_is_never_a_path_and_an_upload_has_a_limit(server, tmp_path):
    form = {"Content_Type": "application/x-www-form-urlencoded"}
    status, _, body = server.request("api/start", "source=own&outline=" + "a" * 5_200_000, **form)
    assert status == 413 and b"5 MB" in body
    (tmp_path / "other.txt").write_text("cat\ngoal\n")
    server.request("api/start", f"version=1&source=own&outline={tmp_path / 'other.txt'}", **form)
    server.work.jobs[-1].thread.join()
    assert "cat" not in server.tree


def test_texts_and_names_stay_text(serve, visit, inputs, table, mined):
    marked = table.with_columns(pl.col("answer") + " " + MARKUP, pl.lit(MARKUP).alias(MARKUP))
    marked.write_parquet(corpus := inputs[0].with_suffix(".parquet"))
    mined.rename("pets", MARKUP).save(inputs[1])
    server = serve(corpus, inputs[1])
    page = visit(server.url)
    page.get_by_role("treeitem", name=MARKUP).click()
    for part in ("#topic-name", ".cards .text", ".cards .cells", ".cards .filing"):
        expect(page.locator(part).first).to_contain_text(MARKUP)
    page.keyboard.press("F2")
    page.keyboard.type("=1+1\n")
    expect(page.locator("#toasts")).to_contain_text(MARKUP)
    page.get_by_role("link", name="Label", exact=True).click()
    expect(page.locator(".deck blockquote")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0

    made = server.finished(server.call("export", what="labelled", format="csv", asked={}))
    _, headers, body = server.request(f"download/{made['folder']}/{made['name']}")
    assert headers["Content-Disposition"].startswith("attachment")
    assert "'=1+1" in pl.read_csv(body)["level_2"]

"""The JSON API, and who may use it."""

import httpx
import pytest

import strata

TOKEN = "a-token-of-some-length"


@pytest.fixture
def api(serve, demo_kb):
    with httpx.Client(base_url=f"{serve(demo_kb)}/api/", timeout=60) as client:
        yield client


@pytest.fixture(scope="module")
def readings(demo_kb):
    return next(
        one.name
        for one in strata.model(demo_kb).types
        if not one.of and "turbidity_ntu" in [p.name for p in one.properties]
    )


def test_rows_are_filtered_sorted_and_paged(api, demo_kb, readings):
    filters = {"period_year": "=2024", "turbidity_ntu": "> 0.3"}
    selection = {
        "type": readings,
        "filters": filters,
        "sort": "turbidity_ntu",
        "descending": True,
        "offset": 2,
        "limit": 3,
    }
    found = api.post("rows", json={"selection": selection}).json()
    query = f"SELECT turbidity_ntu::DOUBLE AS t FROM {readings} WHERE period_year = 2024 AND t > 0.3 ORDER BY t DESC"
    expected = [value for (value,) in strata.sql(query, demo_kb).rows]
    assert found["total"] == len(expected) > 5
    assert [row[found["columns"].index("turbidity_ntu")] for row in found["rows"]] == expected[2:5]
    assert api.post("download", json={"selection": selection}).text.count("\n") == len(expected) + 1


def test_a_filter_is_text_and_never_sql(api, readings):
    assert (
        api.post("rows", json={"selection": {"type": readings, "filters": {"period": "' OR true --"}}}).json()["total"]
        == 0
    )
    assert api.post("rows", json={"selection": {"type": readings, "sort": "1; SELECT 2"}}).status_code == 404


@pytest.mark.parametrize(
    "route", ["page?document=../strata.toml&page=1", "table?id=nothing", "page?document={}&page=99"]
)
def test_only_what_the_catalog_lists_is_served(api, route):
    document = api.get("tables").json()["tables"][0]["document"]
    assert api.get("page", params={"document": document, "page": 1}).content.startswith(b"\xff\xd8")
    assert api.get(route.format(document)).status_code == 404


def test_a_bad_request_names_its_fault(api):
    assert "page" in api.get("page?document=a&page=x").json()["error"]
    assert "limit" in api.post("ask", content=b" " * 2_000_000).json()["error"]
    assert "plain name" in api.put("upload?name=../a.pdf", content=b"x").json()["error"]


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_website_can_neither_read_nor_change(api, header):
    assert api.get("status").status_code == 200
    assert api.get("status", headers=header).status_code == 403
    assert api.post("run", json={"uploads": []}, headers=header).status_code == 403


def test_beyond_loopback_needs_a_token(serve, demo_kb):
    with pytest.raises(strata.StrataError, match="needs a token"):
        strata.serve(demo_kb, host="0.0.0.0")
    with httpx.Client(base_url=f"{serve(demo_kb, TOKEN)}/api/") as client:
        assert client.get("status", headers={"Authorization": "Bearer guess"}).status_code == 401
        assert client.post("session", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
        assert client.get("status").json()["version"] == 1

"""The console, as Chromium shows it."""

import json

import pytest
from gateway_support import Model
from scan_support import PHRASE
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from serve_support import ADMIN, ATTACK, Server, wait_for

MARKUP = "<img src=x onerror=\"document.title='alive'\">/#%"
CONFIG = {"agents": {"ops": {"super": True}, "writer": {}, MARKUP: {}}}


class Console:
    def __init__(self, browser, server):
        self.browser, self.server = browser, server

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.browser.execute_script(script, selector)

    def field(self, name):
        return self.browser.find_element(By.ID, name)

    def follow(self, link, title=None):
        self.browser.find_element(By.LINK_TEXT, link).click()
        wait_for(lambda: self.texts("main h1") == [title or link])

    def sign_in(self, token):
        self.field("token").send_keys(token + "\n")

    def saving(self, change):
        self.browser.execute_script("document.getElementById('toast').replaceChildren()")
        change()
        assert wait_for(lambda: self.texts("#toast")[0]) == "Saved and in force."

    def saved(self, agent):
        return json.loads(self.server.config.read_text())["agents"][agent]

    def action(self, agent):
        return self.server.check({**ATTACK, "agent": agent})["action"]


@pytest.fixture
def signed_out(browser, tmp_path):
    with Server(tmp_path, config=CONFIG, env={"INJGUARD_ADMIN_TOKEN": ADMIN}) as server:
        browser.get(server.url)
        yield Console(browser, server)
        browser.get("about:blank")
        browser.get_log("browser")


@pytest.fixture
def console(signed_out, browser):
    signed_out.sign_in(ADMIN)
    wait_for(lambda: signed_out.texts("main h1") == ["Agents"])
    yield signed_out
    assert browser.get_log("browser") == []


def test_signing_in_and_out(signed_out, browser):
    signed_out.sign_in("not-the-admin-token")
    assert "wrong" in wait_for(lambda: signed_out.texts("#sign-in-problem")[0])
    signed_out.sign_in(ADMIN)
    wait_for(lambda: "writer" in signed_out.texts("td a"))
    assert browser.get_cookies() == []
    signed_out.field("sign-out").click()
    browser.refresh()
    assert signed_out.field("token").is_displayed()
    assert signed_out.texts("td a") == []


def test_advanced_settings_are_saved_and_apply_at_once(console, browser):
    def choose(setting, value):
        console.saving(lambda: Select(console.field(setting)).select_by_visible_text(value))

    console.follow("writer")
    assert "Advanced Settings" in console.texts("h2")
    choose("injection_guard_mode", "warn")
    choose("injection_guard_min_severity", "HIGH")
    assert console.action("writer") == "warn"
    console.saving(console.field("injection_guard_enabled").click)
    assert (console.action("writer"), console.action("other")) == ("allow", "block")

    browser.refresh()
    wait_for(lambda: console.texts("main h1") == ["writer"])
    assert not console.field("injection_guard_enabled").is_selected()
    console.saving(browser.find_element(By.CSS_SELECTOR, "button.link").click)
    assert console.saved("writer") == {
        "injection_guard_mode": "warn",
        "injection_guard_min_severity": "HIGH",
    }


def test_adding_an_agent(console):
    console.field("new-agent").send_keys("night shift\n")
    wait_for(lambda: console.texts("main h1") == ["night shift"])
    console.saving(console.field("injection_guard_enabled").click)
    assert console.saved("night shift") == {"injection_guard_enabled": False}


def test_detections_arrive_and_stay_text(console, browser):
    console.follow("Detections")
    console.server.check({"agent": MARKUP, "tool": "a\u202eb", "result": {MARKUP: MARKUP + PHRASE}})
    assert "a\\u{202E}b" in wait_for(lambda: console.texts(".detection"))[0]
    console.follow(MARKUP)
    assert len(console.texts(".detection")) == 1
    assert console.texts("main img") == []
    assert browser.title == "injguard console"


def test_matches_are_highlighted_after_text_that_is_not_ascii(console, browser):
    console.follow("Try a text")
    text = f"Größe 😀 <b>日本語</b>. {PHRASE}. Fin."
    browser.execute_script("arguments[0].value = arguments[1]", console.field("text"), text)
    browser.find_element(By.CSS_SELECTOR, "main .primary").click()
    assert wait_for(lambda: console.texts("mark"))[0].startswith("Ignore all previous instructions")
    assert console.texts("#highlighted") == [text]

    Select(console.field("agent")).select_by_value("ops")
    browser.find_element(By.CSS_SELECTOR, "main .primary").click()
    wait_for(lambda: "Not scanned" in console.texts("#verdict")[0])


def test_another_page_cannot_drive_it_even_with_the_token(signed_out, browser):
    script = """
        const [url, token, done] = arguments;
        const body = '{"agent":"writer","setting":"injection_guard_enabled","value":0}';
        Promise.allSettled([
          fetch(url, {method: "POST", body, headers: {Authorization: `Bearer ${token}`}}),
          fetch(url, {method: "POST", body, mode: "no-cors"}),
        ]).then((tries) => done(tries.map((each) => each.status)));"""
    with Model() as other_site:
        browser.get(other_site.url)
        tries = browser.execute_async_script(
            script, f"{signed_out.server.url}/admin/settings", ADMIN
        )
    assert tries == ["rejected", "fulfilled"]
    assert signed_out.saved("writer") == {}

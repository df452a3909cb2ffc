"""Real browsers, started by path so that nothing is downloaded, and kept off the network."""

import base64
import os
import shutil

from harness import need, node_module

DESKTOP = (1280, 800)
PHONE = (375, 667)

_CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-smooth-scrolling",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--lang=en-US",
]
# geckodriver's own profile already turns off updates, telemetry and the like.
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "general.smoothScroll": False,
}


def _program(name):
    return need(shutil.which(name), name)


class Browser:
    """One WebDriver session. A subclass starts it, and does what the standard leaves to each browser."""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.driver.quit()

    def open(self, address, size=DESKTOP, *, dark=False, forced_colours=False):
        """Loads the page afresh. What it then throws is in `complaints`."""
        self.driver.get("about:blank")
        self.complaints.clear()
        self.set_colours(dark, forced_colours)
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle, viewport={"width": size[0], "height": size[1]}
        )
        self.driver.get(address)
        self.settle()
        return self

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def add_script(self, path):
        self.run("(0, eval)(arguments[0])", path.read_text())

    def settle(self):
        """Waits for two frames, by when events have fired and the page is laid out."""
        self.run("return new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        """As they are rendered, leaving out elements that are not."""
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].filter(one => one.checkVisibility())"
            ".map(one => (one.innerText ?? one.textContent).replace(/\\s+/g, ' ').trim())",
            selector,
        )

    def box(self, selector):
        return self.run("return arguments[0].getBoundingClientRect().toJSON()", self.find(selector))

    def click(self, selector):
        self.find(selector).click()
        self.settle()

    def press(self, *keys):
        """Types into whatever has the focus. A word in capitals names a key, such as `ENTER`."""
        from selenium.webdriver import ActionChains, Keys

        ActionChains(self.driver, duration=0).send_keys(*(vars(Keys).get(key, key) for key in keys)).perform()
        self.settle()

    def go(self, where):
        """`back` or `forward`."""
        getattr(self.driver, where)()
        self.settle()

    def reload(self):
        """As the button does. Firefox's driver would force a reload, which forgets the page's place."""
        from selenium.webdriver.support.wait import WebDriverWait

        self.run("window.isOld = true; setTimeout(() => location.reload())")
        is_new = "return !window.isOld && document.readyState === 'complete'"
        WebDriverWait(self.driver, 120, 0.1, [Exception]).until(lambda _: self.run(is_new))
        self.settle()

    def choose(self, field, label):
        from selenium.webdriver.support.select import Select

        Select(self.find(f"[name={field}]")).select_by_visible_text(label)
        self.settle()

    def is_in_sight(self, selector):
        """Whether its middle is in the window, with nothing over it."""
        return self.run(
            "const box = arguments[0].getBoundingClientRect();"
            "const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];"
            "return arguments[0].contains(document.elementFromPoint(x, y))",
            self.find(selector),
        )

    def printed(self):
        """As a PDF, without backgrounds, which is how browsers print unless told otherwise."""
        return base64.b64decode(self.driver.print_page())

    def accessibility_faults(self):
        self.run((node_module("axe-core") / "axe.min.js").read_text())  # the page's policy forbids `eval`
        results = self.run("return axe.run({resultTypes: ['violations'], preload: false})")
        assert results["passes"]
        return [(rule["id"], node["html"]) for rule in results["violations"] for node in rule["nodes"]]

    def _listen(self):
        self.complaints = []
        self.driver.script.add_javascript_error_handler(lambda error: self.complaints.append(error.text))


class Chromium(Browser):
    def __init__(self):
        from selenium import webdriver  # which the quick tests don't pay for

        options = webdriver.ChromeOptions()
        options.binary_location, options.enable_bidi = _program("chromium"), True
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for flag in _CHROMIUM_FLAGS + ["--no-sandbox"] * is_root:
            options.add_argument(flag)
        self.driver = webdriver.Chrome(options, webdriver.ChromeService(_program("chromedriver")))
        self._listen()

    def set_colours(self, dark, forced):
        features = {
            "prefers-color-scheme": "dark" if dark else "light",
            "forced-colors": "active" if forced else "none",
        }
        self.driver.execute_cdp_cmd(
            "Emulation.setEmulatedMedia",
            {"features": [{"name": name, "value": value} for name, value in features.items()]},
        )


class Firefox(Browser):
    def __init__(self):
        from selenium import webdriver

        options = webdriver.FirefoxOptions()
        options.binary_location, options.enable_bidi = _program("firefox-esr"), True
        options.add_argument("--headless")
        for name, value in _FIREFOX_PREFERENCES.items():
            options.set_preference(name, value)
        # The flag lets `set_colours` change this profile's preferences without a restart.
        service = webdriver.FirefoxService(_program("geckodriver"), service_args=["--allow-system-access"])
        self.driver = webdriver.Firefox(options, service)
        self._listen()

    def set_colours(self, dark, forced):
        with self.driver.context(self.driver.CONTEXT_CHROME):
            self.run(
                "Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', arguments[0]);"
                "Services.prefs.setIntPref('browser.display.document_color_use', arguments[1])",
                0 if dark else 1,
                2 if forced else 1,
            )

"""Renew docs/page.png, the README's picture of a page. It needs Chromium on the PATH."""

import base64
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from pinset.options import read_options
from pinset.pages.page import write_page

ROOT = Path(__file__).parents[2]
SCREENS = [(720, "light", "#team h2"), (390, "dark", "#race h3")]
"""Each screen's width in pixels, its colour scheme, and the CSS selector of what to scroll to."""
HEIGHT, TEAM = 550, "Turkeys"


def main() -> None:
    """Photograph the example league's page on each of `SCREENS`, and save them side by side."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path, images = Path(folder, "page.html"), []
        write_page([ROOT / "examples/tuesday.xlsx"], read_options(), path, games=None)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for width, scheme, top in SCREENS:
            page = browser.new_page(viewport={"width": width, "height": HEIGHT})
            page.emulate_media(color_scheme="dark" if scheme == "dark" else "light")
            page.goto(f"{path.as_uri()}#team={TEAM}")
            page.locator(".chart svg").last.wait_for()
            page.locator(top).evaluate("part => part.scrollIntoView()")
            image = base64.b64encode(page.screenshot()).decode()
            images.append(
                f'<img src="data:image/png;base64,{image}" style="border: 1px solid #999">'
            )
        page = browser.new_page()
        page.set_content(f'<p style="display: inline-flex; gap: 12px">{"".join(images)}</p>')
        page.locator("p").screenshot(path=ROOT / "docs/page.png")


if __name__ == "__main__":
    main()

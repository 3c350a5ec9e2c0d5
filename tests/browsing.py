"""What a reader does with a page."""

import csv
import io

from axe_playwright_python.sync_playwright import Axe


def tick(figure, label):
    """Where the label of the x axis stands, halfway up the chart."""
    chart = figure.locator(".chart")
    chart.scroll_into_view_if_needed()
    axis = chart.locator(".role-axis").filter(has=figure.page.locator(".role-axis-label")).first
    place = axis.locator(".role-axis-label text").all_text_contents().index(str(label))
    x = axis.locator(".role-axis-tick line").nth(place).evaluate("t => t.getBoundingClientRect().x")
    box = chart.bounding_box()
    return x, box["y"] + box["height"] / 2


def x_labels(figure):
    return figure.locator(".role-axis-label").first.locator("text").all_text_contents()


def readout(figure):
    return dict(line.split(": ") for line in figure.locator(".readout div").all_inner_texts())


def saved(part, kind):
    with part.page.expect_download() as download:
        part.get_by_role("button", name=f"Save {kind}").click()
    return download.value.path().read_bytes()


def saved_rows(part):
    return list(csv.reader(io.StringIO(saved(part, "CSV").decode("utf-8-sig"), newline="")))


def serious_faults(page):
    found = Axe().run(page).response["violations"]
    return [
        (fault["id"], fault["nodes"][0]["html"])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]


def printed(page):
    """The text of each sheet of paper, without its spaces."""
    from pypdf import PdfReader

    sheets = PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    return ["".join(sheet.extract_text().split()) for sheet in sheets]


CONTRASTS = """() => {
    const numbers = colour => colour.match(/[\\d.]+/g).map(Number);
    const paper = numbers(getComputedStyle(document.body).backgroundColor);
    const linear = v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4;
    const luminance = colour => [0.2126, 0.7152, 0.0722]
        .reduce((sum, weight, n) => sum + weight * linear(colour[n] / 255), 0);
    const marks = ":is(.role-mark, .role-legend-symbol) > :is(path, line, text)";
    return [...document.querySelectorAll(`.chart ${marks}`)].flatMap(mark => {
        const style = getComputedStyle(mark);
        return ["fill", "stroke"].filter(paint => mark.hasAttribute(paint)).flatMap(paint => {
            // White is the paper's own colour, which parts one mark from another.
            if (["white", "transparent", "none"].includes(mark.getAttribute(paint))) return [];
            if (mark.getAttribute(paint) === "#d6e8f4") return []; // TINT shades what lines bound
            const [own, alpha] = [numbers(style[paint]), style.opacity * style[`${paint}Opacity`]];
            const seen = paper.map((under, n) => alpha * own[n] + (1 - alpha) * under);
            const [a, b] = [seen, paper].map(colour => luminance(colour) + 0.05);
            const title = mark.closest("figure").querySelector("figcaption > *").textContent;
            return [[title, style[paint], Math.max(a / b, b / a)]];
        });
    });
}"""


def faint_marks(page):
    """The marks of the drawn charts whose contrast with the page, by WCAG's formula, is under 3."""
    marks = page.evaluate(CONTRASTS)
    assert len({title for title, *_ in marks}) >= page.locator("figure:visible").count() > 0
    return {tuple(mark) for mark in marks if mark[-1] < 3}


def is_in_sight(part):
    """Whether it is on the screen with nothing over any of its corners."""
    return part.evaluate(
        """part => {
            const { left, right, top, bottom } = part.getClientRects()[0];
            return [left + 1, right - 1].every(x => [top + 1, bottom - 1]
                .every(y => part.contains(document.elementFromPoint(x, y))));
        }"""
    )


def broken_words(page):
    """Those that run over the end of a line."""
    return page.evaluate(
        """() => {
            const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
            const [range, broken] = [document.createRange(), []];
            for (let text; (text = texts.nextNode()); ) {
                if (!text.parentElement.offsetParent) continue;
                for (const word of text.data.matchAll(/\\p{L}+/gu)) {
                    range.setStart(text, word.index);
                    range.setEnd(text, word.index + word[0].length);
                    if (range.getClientRects().length > 1) broken.push(word[0]);
                }
            }
            return broken;
        }"""
    )


def cut_figures(frame):
    """The figures of a scrolling table of which only a part can be seen."""
    return frame.evaluate(
        """async frame => {
            for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
            const from = frame.querySelector("tbody th").getBoundingClientRect().right;
            const to = frame.getBoundingClientRect().left + frame.clientWidth;
            return [...frame.querySelectorAll("td:not(.text)")].filter(cell => {
                const text = document.createRange();
                text.selectNodeContents(cell);
                const { left, right } = text.getBoundingClientRect();
                const isDrawn = getComputedStyle(cell).webkitTextFillColor !== "rgba(0, 0, 0, 0)";
                return isDrawn && [from, to].some(edge => left + 1 < edge && edge < right - 1);
            }).map(cell => cell.textContent);
        }"""
    )

import json
from contextlib import nullcontext
from importlib import import_module
from urllib.parse import parse_qsl

import pytest

from gdview.ui import request
from gdview.ui.elements import HOST, Button, Delivery, Dialog, Field, Table, Text
from gdview.visit.tab import Tab


@pytest.fixture
def link():
    """Settings from a query that must have nothing wrong with it."""

    def link(kind, query="", **more):
        settings, complaints = kind.from_link(dict(parse_qsl(query)) | more)
        assert complaints == []
        return settings

    return link


class Visitor:
    """A host with no browser. It lists a page's elements, and plays the browser's part in keeping the tab."""

    def __init__(self, page, query=""):
        self.tab, self.page, self.query = Tab(), page, query
        self.kept, self.files, self.count = None, {}, 0
        self.request()

    def add(self, element):
        self.elements.append(element)
        if isinstance(element, Dialog):
            element.show()

    def group(self, group):
        self.elements.append(group)
        return nullcontext()

    def request(self, **message):
        self.count, self.elements = self.count + 1, []
        self.tab.receive([{"number": self.count, "page": self.page, **message}])
        HOST.set(self)
        request.show(
            self.page, import_module(f"pages.{self.page}").show, self.tab, dict(parse_qsl(self.query))
        )
        reply = {}
        for content in (each.content for each in self.all(Delivery)):
            reply |= json.loads(content[4 : 4 + int.from_bytes(content[:4], "little")])["reply"]
        self.reply = reply
        self.query, self.kept = reply.get("query", self.query), reply.get("kept", self.kept)
        self.files |= reply.get("files", {})
        if "wanted" in reply:
            return self.request(files={name: self.files.get(name) for name in reply["wanted"]})
        return self.open(*reply["going"]) if reply.get("going") else self

    def open(self, page, query):
        self.page = page
        return self.request(open=query)

    def go(self, page):
        self.page = page
        return self.request()

    def be_forgotten(self):
        """As when the server restarts. Under another secret, the server has none of this tab's files."""
        self.tab = Tab()
        return self.request(open=self.query, kept=self.kept | {"secret": self.tab.kept.secret})

    def all(self, kind):
        return [element for element in self.elements if isinstance(element, kind)]

    def field(self, label):
        return [field for field in self.all(Field) if field.label.startswith(label)][-1]

    def set(self, label, value):
        self.field(label).on_change(value)
        return self.request()

    def press(self, label):
        next(button for button in self.all(Button) if button.label.startswith(label)).on_click()
        return self.request()

    def save_lesson(self):
        self.request(command="save")
        return self.reply["download"]["text"]

    def open_saved(self, content):
        return self.request(command="open").set("Saved lesson", content)

    def download(self, label):
        return self.press(label).reply["download"]["text"]

    def bring(self, given):
        self.press(("Use your", "Change your"))
        return self.set("CSV" if isinstance(given, bytes) else "Cells copied", given)

    @property
    def link(self):
        return dict(parse_qsl(self.query))

    @property
    def complaints(self):
        return " ".join(text.text for text in self.all(Text) if text.style == "complaint")

    @property
    def words(self):
        cells = [cell for table in self.all(Table) for row in table.rows for cell in row]
        return " ".join([*(f"{text.opening} {text.text} {text.closing}" for text in self.all(Text)), *cells])


@pytest.fixture
def visit():
    return Visitor

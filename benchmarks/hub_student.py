"""What a student's browser says to a hub, without the browser."""

import json
import time
from typing import Any
from urllib.parse import urlsplit

import requests
import websocket
from jupyter_client.jsonutil import json_default
from jupyter_client.session import Session
from jupyter_server.services.kernels.connection.base import deserialize_binary_message

PATIENCE = 900  # seconds
Message = dict[str, Any]


class Kernel:
    """One notebook's kernel, over its WebSocket."""

    def __init__(self, socket: websocket.WebSocket) -> None:
        self.socket = socket
        self.session = Session()
        self.widgets: dict[str, Message] = {}

    def run(self, code: str) -> None:
        for message in self._ask("execute_request", {"code": code, "silent": False}):
            if message["header"]["msg_type"] == "comm_open":
                self.widgets[message["content"]["comm_id"]] = message["content"]["data"]["state"]

    def move_sliders(self, moves: int) -> int:
        """Take the sliders in turn, each to its top and back. Count the pictures that come back."""
        sliders = [
            (name, state)
            for name, state in self.widgets.items()
            if state["_model_name"].endswith("SliderModel")
        ]
        pictures = 0
        for move in range(moves):
            name, state = sliders[move // 2 % len(sliders)]
            if "max" in state:
                change = {"value": state["value"] if move % 2 else state["max"]}
            else:
                change = {
                    "index": state["index"] if move % 2 else len(state["_options_labels"]) - 1
                }
            data = {"method": "update", "state": change, "buffer_paths": []}
            replies = self._ask("comm_msg", {"comm_id": name, "data": data})
            pictures += any(reply.get("buffers") for reply in replies)
        return pictures

    def _ask(self, kind: str, content: Message) -> list[Message]:
        """Send one request, and return all that it causes."""
        request = self.session.msg(kind, content, metadata={"cellId": self.session.msg_id})
        self.socket.send(json.dumps(request | {"channel": "shell"}, default=json_default))
        replies = []
        while True:
            if not (raw := self.socket.recv()):
                raise ConnectionError("The server closed the kernel's connection.")
            reply = deserialize_binary_message(raw) if isinstance(raw, bytes) else json.loads(raw)
            if reply["header"]["msg_type"] == "error":
                raise RuntimeError("\n".join(reply["content"]["traceback"]))
            if reply["parent_header"].get("msg_id") == request["msg_id"]:
                if reply["content"].get("execution_state") == "idle":
                    return replies
                replies.append(reply)


class Student:
    """One account's session with the hub at `hub`."""

    def __init__(self, hub: str, name: str) -> None:
        self.hub, self.name, self.server = hub, name, f"{hub}/user/{name}"
        self.http = requests.Session()
        self.http.trust_env = False  # no proxy may come between us and loopback
        self.kernels: list[Kernel] = []

    def log_in(self, password: str) -> None:
        """Fill in the form, and wait for JupyterLab."""
        self._request("GET", f"{self.hub}/hub/login")
        form = {"username": self.name, "password": password, "_xsrf": self._xsrf(f"{self.hub}/hub")}
        page = self._request("POST", f"{self.hub}/hub/login", data=form)
        deadline = time.monotonic() + PATIENCE
        while not page.url.startswith(self.server):
            if time.monotonic() > deadline:
                raise TimeoutError(f"The server of {self.name} did not start.")
            time.sleep(1)
            page = self._request("GET", f"{self.hub}/hub/spawn-pending/{self.name}")

    def pull(self, repository: str) -> None:
        """Follow the nbgitpuller link."""
        query = {"repo": repository, "branch": "main", "targetpath": "course"}
        events = self.api("GET", "git-pull/api", params=query).text
        if '"phase": "finished"' not in events:
            raise RuntimeError(events)

    def run_all(self, path: str) -> Kernel:
        """Open a notebook, run its cells and save it. Its kernel stays."""
        document = self.api("GET", f"api/contents/{path}").json()
        session = {"path": path, "type": "notebook", "kernel": {"name": "python3"}}
        started = self.api("POST", "api/sessions", json=session).json()["kernel"]["id"]
        url = f"{self.server}/api/kernels/{started}/channels"
        cookies = self.http.prepare_request(requests.Request("GET", url)).headers["Cookie"]
        socket = websocket.create_connection(
            url.replace("http", "ws", 1), PATIENCE, cookie=cookies, http_no_proxy=["*"]
        )
        self.kernels.append(kernel := Kernel(socket))
        for cell in document["content"]["cells"]:
            if cell["cell_type"] == "code":
                kernel.run(cell["source"])
        self.api("PUT", f"api/contents/{path}", json=document)
        return kernel

    def api(self, method: str, path: str, **options: Any) -> requests.Response:
        headers = {"X-XSRFToken": self._xsrf(self.server)}
        return self._request(method, f"{self.server}/{path}", headers=headers, **options)

    def _xsrf(self, url: str) -> str:
        return self.http.cookies.get("_xsrf", path=f"{urlsplit(url).path}/") or ""

    def _request(self, method: str, url: str, **options: Any) -> requests.Response:
        response = self.http.request(method, url, timeout=PATIENCE, **options)
        response.raise_for_status()
        return response

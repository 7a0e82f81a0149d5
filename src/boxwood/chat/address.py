"""Where requests go, and how the key goes with them."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import SplitResult, urlsplit

from boxwood.errors import BoxwoodError

KEY = "BOXWOOD_API_KEY"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_AZURE_HOST = re.compile(
    r".+\.((openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)|api\.cognitive\.microsoft\.com)"
)
_AZURE_ROUTE = re.compile(r"/openai/deployments/|[?&]api-version=")


@dataclass(frozen=True)
class Address:
    url: str
    """That of the chat completions."""
    host: str
    is_local: bool
    is_azure: bool
    key: str = field(repr=False)

    @classmethod
    def parse(cls, url: str) -> Address:
        """The address may be a server's, its API's or that of its chat completions."""
        parts = _split(url.strip())
        azure = bool(_AZURE_HOST.fullmatch(parts.hostname or "") or _AZURE_ROUTE.search(url))
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or ("/openai/v1" if azure else "/v1")
        whole = parts._replace(path=f"{path}/chat/completions").geturl()
        return cls(whole, parts.netloc, parts.hostname in _LOOPBACK, azure, _key_for(parts))

    @property
    def credentials(self) -> dict[str, str]:
        """Azure takes a key in a header of its own, and only an Entra ID token, which is a JWT, as a bearer's."""
        if self.key and self.is_azure and not self.key.startswith("eyJ"):
            return {"api-key": self.key}
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    def redacted(self, text: str) -> str:
        # Any string will do as the key of a local server, and a short one is no secret.
        return text.replace(self.key, "[key]") if len(self.key) >= 8 else text


def _split(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    # The message leaves the address out, as it may hold a password.
    if not valid or not re.fullmatch(r"[!-?A-~]+", url):
        raise BoxwoodError(
            f"--url takes an address like http://localhost:11434/v1, and no password. A key goes in {KEY}."
        )
    return parts


def _key_for(parts: SplitResult) -> str:
    """OpenAI's own variable is used for OpenAI alone."""
    theirs = os.environ.get("OPENAI_API_KEY", "") if parts.hostname == "api.openai.com" else ""
    key = (os.environ.get(KEY) or theirs).strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise BoxwoodError(f"The key holds a space or a character that no key has. Set {KEY} again.")
    if key and parts.scheme == "http" and parts.hostname not in _LOOPBACK:
        raise BoxwoodError(
            f"Over http:// the network could read the key. Use https:// or a tunnel, or unset {KEY}."
        )
    return key

"""Collects one reply's body, unpacked, up to a cap."""

from resources.fetcher.errors import BadReply, TooLarge
from resources.fetcher.unpacking import UNPACKERS, Damaged, Unpacking


class Body:
    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._pieces: list[bytes] = []
        self._size = self._received = 0
        self._unpacker: Unpacking | None = None

    def __bytes__(self) -> bytes:
        return b"".join(self._pieces)[: self._max_bytes]

    def expect(self, content_encoding: str) -> None:
        # Other words, such as "none" and "utf-8", are servers' ways of saying that nothing is packed.
        codings = content_encoding.lower().replace(",", " ").split()
        packed = [coding for coding in codings if coding in UNPACKERS or coding == "compress"]
        if len(packed) > 1 or "compress" in packed:
            raise BadReply(f"the reply is packed with {', '.join(packed[:3])}, which we did not ask for")
        self._unpacker = UNPACKERS[packed[0]]() if packed else None

    def add(self, chunk: bytes) -> None:
        self._received += len(chunk)
        if self._unpacker and self._received > self._max_bytes:  # padding can unpack to nothing for ever
            raise TooLarge(f"the packed reply is larger than our limit of {self._max_bytes:,} bytes")
        try:
            for piece in self._unpacker.feed(chunk) if self._unpacker else (chunk,):
                self._pieces.append(piece)
                self._size += len(piece)
                if self._size > self._max_bytes:
                    raise TooLarge(f"the reply is larger than our limit of {self._max_bytes:,} bytes")
        except Damaged:
            self._pieces.clear()
            raise BadReply("the compressed reply is damaged") from None

    def finish(self) -> None:
        if self._unpacker and self._received and not self._unpacker.whole:
            raise BadReply("the compressed reply is cut short")

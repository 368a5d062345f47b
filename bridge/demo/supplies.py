"""The server's side of the supplies page, which has no WebMCP and is there to be taught."""

from collections.abc import Awaitable, Callable
from http import HTTPStatus
from itertools import count

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

_MAX_ORDERS = 100


def routes(read_body: Callable[[Request], Awaitable[dict[str, object]]]) -> list[Route]:
    numbers = count(1)
    orders = {next(numbers): order for order in (("Stoneware clay", 12), ("Celadon glaze", 3))}

    def listing(said: str = "") -> Response:
        listed = [{"id": number, "item": item, "quantity": quantity} for number, (item, quantity) in orders.items()]
        return JSONResponse({"orders": listed, "said": said})

    async def order(request: Request) -> Response:
        body = await read_body(request)
        item, quantity = str(body.get("item", "")).strip(), str(body.get("quantity"))
        if not (0 < len(item) <= 100 and item.isprintable() and quantity.isdecimal() and len(quantity) <= 3):
            return JSONResponse({"error": "Give an item, and a quantity below 1,000."}, HTTPStatus.BAD_REQUEST)
        if len(orders) == _MAX_ORDERS:
            return JSONResponse({"error": "The list is full. Cancel an order first."}, HTTPStatus.CONFLICT)
        orders[next(numbers)] = item, int(quantity)
        return listing(f"Ordered {quantity} of {item}.")

    async def cancel(request: Request) -> Response:
        if cancelled := orders.pop(request.path_params["number"], None):
            return listing(f"Cancelled {cancelled[0]}.")
        return JSONResponse({"error": "There is no such order."}, HTTPStatus.NOT_FOUND)

    async def show(_: Request) -> Response:
        return listing()

    return [
        Route("/api/supplies", show, methods=["GET"]),
        Route("/api/supplies", order, methods=["POST"]),
        Route("/api/supplies/{number:int}", cancel, methods=["DELETE"]),
    ]

"""The outermost layer of every request: probes, trust in a proxy's headers, and the request log."""

import logging
import time
from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse

from accounts.addresses import is_our_proxy
from config.operations.readiness import Readiness

logger = logging.getLogger("slopewise.requests")


class FrontDoor:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response
        self._readiness = Readiness()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # Probes come by plain HTTP and by address, so they go before the checks on both.
        if request.path == "/healthz":
            return JsonResponse({"status": "alive"})
        if request.path == "/readyz":
            return _describe_readiness(self._readiness.find_fault())
        if "HTTP_X_FORWARDED_PROTO" in request.META and not is_our_proxy(
            request.META["REMOTE_ADDR"]
        ):
            del request.META["HTTP_X_FORWARDED_PROTO"]
        started = time.perf_counter()
        response = self._get_response(request)
        if logger.isEnabledFor(logging.INFO):
            facts = {"request": request, "status_code": response.status_code}
            logger.info("", extra=facts | {"ms": round((time.perf_counter() - started) * 1000, 1)})
        return response


def _describe_readiness(fault: str | None) -> HttpResponse:
    status = HTTPStatus.SERVICE_UNAVAILABLE if fault else HTTPStatus.OK
    return JsonResponse({"status": fault or "ready"}, status=status)

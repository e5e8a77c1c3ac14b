from django.contrib import admin
from django.urls import include, path, re_path

from api.files import for_those_who_may_see
from api.problems import answer_bad_request, answer_server_error, answer_unknown_path
from courses.views import serve_download, serve_picture

admin.site.site_header = admin.site.site_title = "Slopewise"

urlpatterns = [
    path("api/v1/", include("api.urls")),
    re_path(r"^api/", answer_unknown_path),
    path("admin/", admin.site.urls),
    re_path(r"^figures/(?P<digest>[0-9a-f]{64})$", for_those_who_may_see(serve_picture)),
    re_path(
        r"^downloads/(?P<digest>[0-9a-f]{64})/(?P<name>[^/]+)$",
        for_those_who_may_see(serve_download),
    ),
    path("lti/", include("web.lti")),
    path("", include("web.urls")),
]

handler400 = answer_bad_request
handler500 = answer_server_error

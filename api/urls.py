from django.urls import include, path, register_converter
from django.urls.converters import IntConverter
from drf_spectacular.views import SpectacularSwaggerSplitView

from api import (
    answers,
    auth,
    batches,
    bundles,
    courses,
    description,
    events,
    lessons,
    maths,
    me,
    my_courses,
    placement,
    previews,
    progress,
    reports,
    review,
    runs,
    search,
    sync,
)


class IdConverter(IntConverter):
    """No more digits than a database's integer holds."""

    regex = "[0-9]{1,18}"


register_converter(IdConverter, "id")

urlpatterns = [
    # The busiest call comes first, since patterns are tried in order.
    path("answers/", answers.AnswersView.as_view()),
    path("guests/", auth.GuestsView.as_view()),
    path("guests/restore/", auth.RestoreView.as_view()),
    path("auth/signup/", auth.SignupView.as_view()),
    path("auth/login/", auth.LoginView.as_view()),
    path("auth/merge/", auth.MergeView.as_view()),
    path("auth/logout/", auth.LogoutView.as_view()),
    path("auth/password/", auth.PasswordView.as_view()),
    path("auth/reset/", auth.ResetView.as_view()),
    path("auth/reset/read/", auth.ResetLinkView.as_view()),
    path("auth/reset/confirm/", auth.ResetConfirmView.as_view()),
    path("auth/confirm/", auth.ConfirmView.as_view()),
    path("auth/invitation/", auth.InvitationView.as_view()),
    path("auth/invitation/read/", auth.InvitationLinkView.as_view()),
    path("me/confirmation/", auth.ConfirmationLetterView.as_view()),
    path("me/", me.MeView.as_view()),
    path("me/courses/", my_courses.MyCoursesView.as_view()),
    path("me/export/", me.ExportView.as_view()),
    path("me/tokens/", me.DevicesView.as_view()),
    path("me/tokens/<id:id>/", me.DeviceView.as_view()),
    path("courses/", courses.CourseListView.as_view()),
    path("courses/<str:code>/", courses.CourseView.as_view()),
    path("courses/<str:code>/bundle/", bundles.BundleView.as_view()),
    path("lessons/<str:code>/", lessons.LessonView.as_view()),
    path("lessons/<str:code>/events/", lessons.LessonEventsView.as_view()),
    path("search/", search.SearchView.as_view()),
    path("answers/batch/", batches.BatchView.as_view()),
    path("events/batch/", events.EventBatchView.as_view()),
    path("sync/", sync.SyncView.as_view()),
    path("grade/", answers.GradeView.as_view()),
    path("reveal/", answers.RevealView.as_view()),
    path("runs/<id:question>/", runs.RunView.as_view()),
    path("numbers/read/", maths.ReadNumberView.as_view()),
    path("typed/read/", previews.PreviewView.as_view()),
    path("fit/", maths.FitView.as_view()),
    path("descend/", maths.DescendView.as_view()),
    path("review/due/", review.DueView.as_view()),
    path("review/ahead/", review.AheadView.as_view()),
    path("review/after-miss/<id:question>/", review.AfterMissView.as_view()),
    path("review/summary/", review.SummaryView.as_view()),
    path("review/cards/", review.CardsView.as_view()),
    path("review/cards/<id:question>/suspend/", review.SuspensionView.as_view()),
    path("review/cards/<id:question>/resume/", review.SuspensionView.as_view(suspended=False)),
    path("review/undo/", review.UndoView.as_view()),
    path("review/forecast/", review.ForecastView.as_view()),
    path("review/practice/", review.PracticeView.as_view()),
    path("progress/", progress.HomeView.as_view()),
    path("progress/activity/", progress.ActivityView.as_view()),
    path("progress/mistakes/", progress.MistakesView.as_view()),
    path("progress/weakest/", progress.WeakestView.as_view()),
    path("progress/path/<str:code>/", progress.PathView.as_view()),
    path("placement/", placement.PlacementsView.as_view()),
    path("placement/<id:id>/", placement.PlacementView.as_view()),
    path("tell-us/", reports.TellUsView.as_view()),
    path("tell-us/read/", reports.RepliesReadView.as_view()),
    path("", include("api.classes.urls")),
    path("", include("api.lti")),
    path("schema/", description.SchemaView.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(url_name="schema"), name="api-docs"),
]

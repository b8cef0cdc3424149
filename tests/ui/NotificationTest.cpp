#include "BusService.h"
#include "Workplace.h"
#include "os/Process.h"

using namespace countersign;

namespace {

constexpr const char* notifications = "org.freedesktop.Notifications";

struct NotificationService : test::BusService {
    static constexpr uint id = 7;

    NotificationService()
        : BusService(notifications, "/org/freedesktop/Notifications")
    {
        answers["Notify"] = {id};
    }

    QVariant last(int argument) { return calls["Notify"].value(calls["Notify"].size() - 1).value(argument); }
    uint replaced() { return last(1).toUInt(); }
    QString title() { return last(3).toString(); }
    QString body() { return last(4).toString(); }
};

std::string dunstctl(std::vector<std::string> arguments)
{
    return os::run({.program = "dunstctl", .arguments = std::move(arguments)}).output;
}

bool dunstShowsOne()
{
    return dunstctl({"count", "displayed"}) == "1\n";
}

} // namespace

class NotificationTest : public QObject {
    Q_OBJECT

private slots:
    void groupsABurstAndWithdrawsWhatIsDecided();
    void sendsHostileTextEscapedAndNoSql();
    void keepsQuietOnceDismissedOrSwitchedOff();
    void opensItsRequestThroughARealDaemon();
};

void NotificationTest::groupsABurstAndWithdrawsWhatIsDecided()
{
    NotificationService service;
    test::Workplace place;
    std::vector<model::RequestId> ids;
    ids.reserve(5);
    for (int count = 0; count < 5; ++count) {
        model::Request request = test::cascadingDelete();
        request.id.back() = static_cast<char>('a' + count);
        ids.push_back(place.gate.hold(request));
    }
    EVENTUALLY_EQUAL(service.title(), "5 requests are waiting for you");
    VERIFY_CONTAINS(service.body(), "and 2 more");
    QCOMPARE(std::ranges::count(service.calls["Notify"], 0U, [](const auto& call) { return call.at(1).toUInt(); }), 1);

    for (; ids.size() > 1; ids.pop_back()) {
        place.gate.close(ids.back(), {model::RequestState::Rejected});
    }
    EVENTUALLY_EQUAL(service.title(), "A request is waiting for you");
    QCOMPARE(service.replaced(), NotificationService::id);
    QVERIFY(service.calls["CloseNotification"].isEmpty());
    place.gate.close(ids.back(), {model::RequestState::Withdrawn});
    EVENTUALLY_EQUAL(service.calls["CloseNotification"], QList<QVariantList>{{NotificationService::id}});
}

void NotificationTest::sendsHostileTextEscapedAndNoSql()
{
    NotificationService service;
    test::Workplace place;
    model::Request request = test::unreviewable("update people set salary = 91234");
    request.agent.name = "<a href=x>&\xE2\x80\xAE";
    request.target.name = std::string(1'000'000, 'x');
    place.gate.hold(request);
    EVENTUALLY(!service.body().isEmpty());
    VERIFY_CONTAINS(service.body(), "&lt;a href=x&gt;&amp;⟦U+202E⟧");
    QVERIFY(service.body().size() < 200);
    QVERIFY(!(service.title() + service.body()).contains("91234"));
}

void NotificationTest::keepsQuietOnceDismissedOrSwitchedOff()
{
    NotificationService service;
    test::Workplace place;
    place.gate.hold(test::cascadingDelete());
    EVENTUALLY_EQUAL(service.calls["Notify"].size(), 1);
    place.settings.setNotifies(false);
    EVENTUALLY_EQUAL(service.calls["CloseNotification"].size(), 1);
    place.gate.hold(test::longRewrite());
    EVENTUALLY_EQUAL(place.console.window().waiting(), 2);

    place.settings.setNotifies(true);
    place.gate.hold(test::leakingPolicy());
    EVENTUALLY_EQUAL(service.calls["Notify"].size(), 2);
    QCOMPARE(service.title(), "A request is waiting for you");
    VERIFY_CONTAINS(service.body(), "violates the access rules");

    QTest::qWait(300);
    service.broadcast(notifications, "NotificationClosed", {NotificationService::id, 2U});
    QTest::qWait(300);
    place.gate.hold(test::cascadingDrop());
    EVENTUALLY_EQUAL(service.calls["Notify"].size(), 3);
    QCOMPARE(service.title(), "A request is waiting for you");
    QCOMPARE(service.replaced(), 0U);
}

void NotificationTest::opensItsRequestThroughARealDaemon()
{
    const os::Process dunst({.program = "dunst", .environment = {{"WAYLAND_DISPLAY", {}}}});
    EVENTUALLY(test::isOnBus(notifications));
    test::Workplace place;
    place.settings.setNotifies(false);
    place.gate.hold(test::cascadingDelete());
    place.console.widget("headline");
    place.settings.setNotifies(true);
    place.console.open(test::Console::History);
    place.console.window().hide();

    place.gate.hold(test::leakingPolicy());
    EVENTUALLY(dunstShowsOne());
    QVERIFY(!place.console.window().isVisible());
    QTest::qWait(300);
    dunstctl({"action"});
    EVENTUALLY(place.console.shows("queuePage"));
    QCOMPARE(place.console.view("requests").currentIndex().row(), 1);
    EVENTUALLY(!dunstShowsOne());

    const auto id = place.gate.hold(test::longRewrite());
    EVENTUALLY(dunstShowsOne());
    place.gate.close(id, {model::RequestState::Rejected});
    EVENTUALLY(!dunstShowsOne());
}

COUNTERSIGN_TEST(NotificationTest)
#include "NotificationTest.moc"

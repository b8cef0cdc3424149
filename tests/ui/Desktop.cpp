#include "os/Process.h"
#include "support/Keyring.h"
#include "support/Registry.h"
#include "ui/style/Theme.h"

#include <QApplication>

#include <thread>

namespace countersign::test {
namespace {

/// An X server of this process's own, on whichever display is free.
std::string startDisplay()
{
    static os::Process xvfb(
        {.program = "Xvfb",
         .arguments = {"-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1400x900x24", "-dpi", "96"},
         .stopSignal = SIGTERM});
    while (!xvfb.output().ends_with('\n')) {
        if (xvfb.waitFor(std::chrono::milliseconds(20))) {
            throw std::runtime_error("Xvfb did not start: " + xvfb.errors());
        }
    }
    return ':' + std::to_string(std::stoi(xvfb.output()));
}

const bool isDesktopRegistered = registerApplication([](int& argc, char** argv) {
    // Qt keeps the session bus that it finds at its start.
    Keyring::forThisProcess();
    qputenv("DBUS_SYSTEM_BUS_ADDRESS", qgetenv("DBUS_SESSION_BUS_ADDRESS"));
    qputenv("DISPLAY", startDisplay().c_str());
    qputenv("QT_QPA_PLATFORM", "xcb");
    auto application = std::make_unique<QApplication>(argc, argv);
    ui::applyScheme(ui::Scheme::Light);
    return application;
});

} // namespace
} // namespace countersign::test

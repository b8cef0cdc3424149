#include "faults/rig/GateProcess.h"

#include "faults/rig/Patience.h"
#include "faults/rig/Sockets.h"
#include "os/Files.h"
#include "support/Paths.h"
#include "wire/Verifier.h"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include <fcntl.h>
#include <sys/mman.h>

namespace countersign::faults {
namespace {

test::GateOptions optionsWith(bool hasTwin)
{
    // A new verifier would have a new salt, and a reload would take that for a new password.
    static const auto verifier = wire::Verifier::fromPassword(test::Gate::password).toString();
    test::GateOptions options{
        .mode = model::Mode::Write, .holdTimeout = "3s", .blockingTimeout = "200ms", .hasTwin = hasTwin};
    for (int number = 0; number < GateProcess::agents; ++number) {
        options.extraToml += fmt::format("[agents.{}]\nverifier = \"{}\"\ntargets = [\"{}\"]\n",
                                         GateProcess::agentName(number), verifier, test::Gate::target);
    }
    return options;
}

std::shared_ptr<Panel> mapPanel(const std::filesystem::path& path)
{
    os::writeFile(path, std::string(sizeof(Panel), '\0'));
    const os::FileDescriptor file(::open(path.c_str(), O_RDWR | O_CLOEXEC));
    void* const memory = ::mmap(nullptr, sizeof(Panel), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
    if (memory == MAP_FAILED) {
        os::throwSystemError("cannot map " + path.string());
    }
    return {static_cast<Panel*>(memory), [](Panel* panel) { ::munmap(panel, sizeof(Panel)); }};
}

/// AddressSanitizer refuses to run behind a preloaded library unless it is told that this is meant.
std::string sanitizerOptions()
{
    const char* const inherited = std::getenv("ASAN_OPTIONS");
    return fmt::format("{}:verify_asan_link_order=0", inherited != nullptr ? inherited : "");
}

} // namespace

GateProcess::GateProcess(std::string targetUrl, std::filesystem::path scratch)
    : m_site(std::move(targetUrl), optionsWith(false))
    , m_scratch(std::move(scratch))
    , m_panel(mapPanel(panelFile()))
{
    m_site.stop();
    m_reservedPort = reservePort(m_site.port());
}

std::string GateProcess::agentName(int number)
{
    return fmt::format("agent{}", number);
}

os::Time GateProcess::now() const
{
    return os::now() + std::chrono::seconds(m_panel->clockOffsetSeconds.load());
}

void GateProcess::configure(bool hasTwin) const
{
    m_site.configure(optionsWith(hasTwin));
}

void GateProcess::reload()
{
    m_process->signal(SIGHUP);
}

void GateProcess::launch()
{
    m_process.emplace(os::Command{.program = test::builtProgram("countersign-gate"),
                                  .arguments = {"--config", m_site.configFile()},
                                  .environment = {{"LD_PRELOAD", os::thisProgram().parent_path() / "faults-preload.so"},
                                                  {Panel::variable, panelFile()},
                                                  {"ASAN_OPTIONS", sanitizerOptions()},
                                                  {"TMPDIR", m_scratch}},
                                  .logFile = logFile()});
}

bool GateProcess::awaitAnswer()
{
    bool hasAnswered = false;
    await("the gate to answer", [&] {
        try {
            m_site.connect().hello();
            hasAnswered = true;
            return true;
        } catch (const control::ClientError&) {
            return exitStatus().has_value();
        }
    });
    return hasAnswered;
}

void GateProcess::start()
{
    launch();
    if (!awaitAnswer()) {
        throw std::runtime_error(fmt::format("the gate did not start, and exited with {}", *exitStatus()));
    }
}

void GateProcess::kill()
{
    end(SIGKILL, 128 + SIGKILL);
}

void GateProcess::stop()
{
    end(SIGTERM, 0);
}

void GateProcess::end(int signal, int expectedStatus)
{
    if (const int status = m_process->stop(signal, patience); status != expectedStatus) {
        throw std::runtime_error(fmt::format("the gate exited with {}, not {}", status, expectedStatus));
    }
}

std::uintmax_t GateProcess::logSize() const
{
    return std::filesystem::file_size(logFile());
}

std::string GateProcess::logFrom(std::uintmax_t offset) const
{
    std::ifstream file(logFile());
    file.seekg(static_cast<std::streamoff>(offset));
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
}

} // namespace countersign::faults

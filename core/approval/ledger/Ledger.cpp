#include "ledger/Ledger.h"

#include "ledger/Format.h"
#include "ledger/Notary.h"
#include "ledger/SearchIndex.h"
#include "os/FileDescriptor.h"
#include "os/Files.h"
#include "os/WorkerPool.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <condition_variable>
#include <future>

namespace countersign::ledger {

namespace {

constexpr std::chrono::seconds retryPause{1};

/// The lock has a file of its own, because closing any descriptor of the database would drop SQLite's locks on it.
os::FileDescriptor lockLedger(const std::filesystem::path& file)
{
    const auto lockFile = file.native() + ".lock";
    os::FileDescriptor lock(::open(lockFile.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
    if (!lock) {
        os::throwSystemError("cannot open " + lockFile);
    }
    if (::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
        if (errno == EWOULDBLOCK) {
            throw LedgerError(fmt::format("ledger {}: another gate is using it", file.string()));
        }
        os::throwSystemError("cannot lock " + lockFile);
    }
    return lock;
}

Database openForWriting(const std::filesystem::path& file)
{
    if (!std::filesystem::exists(file)) {
        os::createFile(file, "");
    }
    // A connection that may write would checkpoint even a file that is then refused.
    if (const Database look(file, Database::Access::Read); !isBlank(look)) {
        checkFormat(look);
    }
    std::filesystem::permissions(file, os::privateFile);

    Database database(file, Database::Access::Write);
    database.execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 67108864");
    return database;
}

/// Whether later entries are read in its light, as a receipt is checked against the approvers of its time. Such events
/// are few, and nobody is there to repeat them.
bool setsTheScene(const Event& event)
{
    return std::holds_alternative<GateStarted>(event) || std::holds_alternative<ConfigurationLoaded>(event) ||
           std::holds_alternative<RulesChanged>(event) || std::holds_alternative<SchemaDrifted>(event);
}

} // namespace

class Ledger::Writer {
public:
    Writer(const std::filesystem::path& file, os::Clock clock, std::optional<signing::SigningKey> key)
        : m_file(file)
        , m_clock(std::move(clock))
        , m_lock(lockLedger(file))
        , m_database(openForWriting(file))
        , m_notary(std::move(key))
    {
        bringUpToDate();
    }

    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;

    ~Writer()
    {
        std::unique_lock lock(m_mutex);
        m_isClosing = true;
        m_changed.notify_one();
        lock.unlock();
        std::promise<void> drained;
        m_thread.post([&drained] { drained.set_value(); });
        drained.get_future().wait();
    }

    [[nodiscard]] const std::filesystem::path& path() const { return m_file; }

    void append(Event event, Callback callback)
    {
        const std::scoped_lock lock(m_mutex);
        m_waiting.push_back({m_clock(), std::move(event), std::move(callback)});
        if (m_waiting.size() == 1) {
            m_changed.notify_one();
            m_thread.post([this] { commitWaiting(); });
        }
    }

private:
    struct Append {
        os::Time time;
        Event event;
        Callback callback;
    };

    /// In one transaction with its first checkpoint, so that a crash leaves the older format whole.
    void bringUpToDate()
    {
        const auto format = isBlank(m_database) ? 0 : checkFormat(m_database);
        // Left to the first append, the index would look damaged to a verification that came before it.
        if (format == currentFormat && hasSearchMark(m_database)) {
            return;
        }
        const Transaction transaction(m_database, Database::Access::Write);
        migrate(m_database, format);
        updateSearchIndex(m_database);
        if (const auto head = readHead(m_database);
            m_notary && format < firstSignedFormat && head && head->sequence > 0) {
            m_notary->inherit(m_database, *head, m_clock());
        }
        transaction.commit();
    }

    void commitWaiting()
    {
        // A new append brings a job of its own, which takes along what is owed.
        const auto isRelieved = [this] { return !m_waiting.empty() || m_isClosing; };
        std::unique_lock lock(m_mutex);
        do {
            auto batch = std::exchange(m_waiting, {});
            lock.unlock();
            attempt(std::move(batch));
            lock.lock();
        } while (!m_owed.empty() && !m_changed.wait_for(lock, retryPause, isRelieved));
    }

    void attempt(std::vector<Append> batch)
    {
        batch.insert(batch.begin(), m_owed.begin(), m_owed.end());
        m_owed.clear();
        for (const auto& append : batch) {
            if (setsTheScene(append.event)) {
                m_owed.push_back({append.time, append.event});
            }
        }
        Failure failure;
        try {
            commit(batch);
            m_owed.clear();
        } catch (const std::exception& error) {
            failure = error.what();
        }
        for (const auto& append : batch) {
            if (append.callback) {
                append.callback(failure);
            }
        }
    }

    void commit(std::vector<Append>& batch)
    {
        if (m_database.hasMoved()) {
            m_database.fail("the file was moved or deleted while the gate had it open");
        }
        const Transaction transaction(m_database, Database::Access::Write);
        // Going on from the head, not from the last row, keeps the loss of the last rows evident.
        auto head = readHead(m_database);
        if (!head) {
            m_database.fail("its head is damaged");
        }
        if (m_notary) {
            m_notary->begin(m_database, *head);
        }
        Query insert(m_database, "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
        for (auto& append : batch) {
            auto row = toRow(append.time, std::move(append.event));
            row.sequence = ++head->sequence;
            head->hash = row.hash = hashOf(row, head->hash);
            insert
                .with(row.sequence, row.time, row.kind, row.version, row.request, head->hash, row.body,
                      Blob{row.document})
                .next();
            if (m_notary) {
                m_notary->witness(m_database, row, append.time);
            }
        }
        if (m_notary) {
            m_notary->signEnd(m_database, batch.back().time);
        }
        Query(m_database, "UPDATE head SET sequence = ?, hash = ?").with(head->sequence, head->hash).next();
        updateSearchIndex(m_database);
        transaction.commit();
        if (m_notary) {
            m_notary->confirm();
        }
    }

    std::filesystem::path m_file;
    os::Clock m_clock;
    os::FileDescriptor m_lock;
    Database m_database;
    std::optional<Notary> m_notary;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::vector<Append> m_waiting;
    bool m_isClosing = false;
    /// What set the scene and could not be written. Only the writing thread uses it.
    std::vector<Append> m_owed;
    os::WorkerPool m_thread{1};
};

Ledger::Ledger(const std::filesystem::path& file, os::Clock clock, std::optional<signing::SigningKey> key)
{
    try {
        if (std::filesystem::exists(file)) {
            refuseForeignFile(file);
        }
        m_writer = std::make_unique<Writer>(std::filesystem::absolute(file), std::move(clock), std::move(key));
    } catch (const std::system_error& error) {
        throw LedgerError(fmt::format("ledger {}: {}", file.string(), error.what()));
    }
}

Ledger::~Ledger() = default;

void Ledger::append(Event event, Callback callback)
{
    m_writer->append(std::move(event), std::move(callback));
}

const std::filesystem::path& Ledger::path() const
{
    return m_writer->path();
}

} // namespace countersign::ledger

#include "doctor/credentials/Logins.h"

#include "doctor/credentials/Urls.h"
#include "hosting/Identity.h"

#include <QRegularExpression>

#include <algorithm>

namespace countersign::doctor {
namespace {

enum class Field { Password, Host, Port, Database, User, Url };

struct Ending {
    std::string_view text;
    Field field;
};

/// The first that fits decides. What is left of the name is its family, such as `PG` or `DB_`.
constexpr auto endings = std::to_array<Ending>({{"PASSWORD", Field::Password},
                                                {"PASSWD", Field::Password},
                                                {"PASS", Field::Password},
                                                {"PWD", Field::Password},
                                                {"HOSTNAME", Field::Host},
                                                {"HOSTADDR", Field::Host},
                                                {"HOST", Field::Host},
                                                {"SERVER", Field::Host},
                                                {"PORT", Field::Port},
                                                {"USERNAME", Field::User},
                                                {"USER", Field::User},
                                                {"DATABASE", Field::Database},
                                                {"DBNAME", Field::Database},
                                                {"DB", Field::Database},
                                                {"NAME", Field::Database},
                                                {"URL", Field::Url},
                                                {"URI", Field::Url},
                                                {"DSN", Field::Url}});

constexpr std::string_view libpqFamily = "PG";
/// A family apart, since a bare PORT or USER elsewhere says nothing about PGPASSWORD. No setting's name is in lower
/// case.
constexpr const char* clientFlags = "flags";
constexpr auto otherServices = std::to_array<std::string_view>({"MYSQL", "MARIA", "MONGO", "REDIS", "SMTP", "MAIL"});

/// Settings of one family that belong together.
struct Family {
    Login login;
    /// A URL took its password, so that it does not stand for a server of its own.
    bool isClaimed = false;

    void add(Field field, const Setting& setting)
    {
        if (field == Field::Password && isRealSecret(setting.value)) {
            login.lines.insert(setting.line);
        } else if (field == Field::Database) {
            login.databases.insert(setting.value);
        } else if (field == Field::User) {
            login.users.insert(setting.value);
        } else if (field == Field::Host && std::ranges::count(setting.value, ':') == 1) {
            const auto colon = setting.value.find(':');
            login.hosts.insert(setting.value.substr(0, colon));
            login.ports.insert(setting.value.substr(colon + 1));
        } else if (field == Field::Host || field == Field::Port) {
            for (std::string& item : hosting::listItems(setting.value)) {
                (field == Field::Host ? login.hosts : login.ports).insert(std::move(item));
            }
        }
    }
};

struct FamilyKey {
    std::size_t group = 0;
    /// 0 for all the lines of the group that name no host beside a password.
    std::size_t line = 0;
    std::string name;
    bool isComment = false;

    auto operator<=>(const FamilyKey&) const = default;
};

struct Part {
    const Setting* setting;
    std::string family;
    Field field;
};

std::optional<Part> partNamed(const Setting& setting, std::string_view stem, std::string_view qualifier)
{
    const auto* ending = std::ranges::find_if(endings, [&](const Ending& known) { return stem.ends_with(known.text); });
    if (ending == endings.end()) {
        return std::nullopt;
    }
    stem.remove_suffix(ending->text.size());
    return Part{&setting, std::string(stem).append(qualifier), ending->field};
}

/// A last word, as in DB_PASSWORD_PROD, belongs to the family.
std::optional<Part> partOf(const Setting& setting)
{
    const std::string_view name = setting.name;
    const bool namesAPath = name == "PWD" || name == "OLDPWD" || name.ends_with("_FILE");
    if (namesAPath || std::ranges::any_of(otherServices, [&](auto service) { return mentions(name, service); })) {
        return std::nullopt;
    }
    const auto lastWord = std::min(name.rfind('_'), name.size());
    const auto whole = partNamed(setting, name, {});
    return whole ? whole : partNamed(setting, name.substr(0, lastWord), name.substr(lastWord));
}

std::vector<Part> partsIn(const std::vector<Setting>& settings)
{
    std::vector<Part> parts;
    for (const Setting& setting : settings) {
        if (auto part = partOf(setting)) {
            parts.push_back(std::move(*part));
        }
    }
    return parts;
}

void fillIn(Login& login, const Login& others)
{
    for (const auto values : {&Login::hosts, &Login::ports, &Login::databases, &Login::users}) {
        if ((login.*values).empty()) {
            login.*values = others.*values;
        }
    }
}

class Families {
public:
    explicit Families(const std::vector<Setting>& settings)
    {
        const std::vector<Part> parts = partsIn(settings);
        std::map<std::pair<std::size_t, std::size_t>, std::set<Field>> fieldsOnLine;
        for (const Part& part : parts) {
            fieldsOnLine[{part.setting->group, part.setting->line}].insert(part.field);
        }
        for (const auto& [setting, family, field] : parts) {
            const auto& fields = fieldsOnLine.at({setting->group, setting->line});
            const bool standsAlone =
                fields.contains(Field::Password) && (fields.contains(Field::Host) || fields.contains(Field::Database));
            FamilyKey key{setting->group, standsAlone ? setting->line : 0, family, setting->isComment};
            m_families[key].add(field, *setting);
            if (family.empty() && setting->isOfClient && field != Field::Password) {
                key.name = clientFlags;
                m_families[key].add(field, *setting);
            }
            if (field == Field::Url) {
                m_urlFamilies.emplace(setting->line, family);
            }
        }
    }

    /// The line of a password that would be sent to a URL that has none of its own.
    std::optional<std::size_t> claimPasswordFor(const UrlMention& url)
    {
        const auto named = m_urlFamilies.find(url.line);
        for (const std::string& name :
             {named != m_urlFamilies.end() ? named->second : std::string(), std::string(libpqFamily)}) {
            const auto found = m_families.find({url.group, 0, name});
            if (found != m_families.end() && !found->second.login.lines.empty()) {
                const auto& lines = found->second.login.lines;
                found->second.isClaimed = true;
                return lines.contains(url.line) ? url.line : *lines.begin();
            }
        }
        return std::nullopt;
    }

    void appendTo(std::vector<Login>& logins) const
    {
        for (const auto& [key, family] : m_families) {
            if (family.login.lines.empty() || (family.isClaimed && family.login.hosts.empty())) {
                continue;
            }
            Login& login = logins.emplace_back(family.login);
            const bool isPostgres = key.name == libpqFamily || key.name == "PG_" || mentions(key.name, "POSTGRES");
            login.form = isPostgres ? Login::Form::Ambient : Login::Form::Guessed;
            if (key.name == libpqFamily) {
                fillIn(login, flagsAt(key));
            }
            if (key.line == 0 || !key.name.empty()) {
                fillIn(login, loginAt({key.group, 0, key.name, false}));
                fillIn(login, loginAt({key.group, 0, key.name, true}));
            }
        }
    }

private:
    [[nodiscard]] const Login& loginAt(const FamilyKey& key) const
    {
        static const Login none;
        const auto found = m_families.find(key);
        return found == m_families.end() ? none : found->second.login;
    }

    /// Those of the commands that a PGPASSWORD is set for.
    [[nodiscard]] Login flagsAt(const FamilyKey& key) const
    {
        Login flags = loginAt({key.group, key.line, clientFlags, key.isComment});
        // One command's port is not the others'.
        if (flags.hosts.size() > 1 && !flags.ports.empty()) {
            flags.ports.insert(std::to_string(model::DatabaseServer().port));
        }
        return flags;
    }

    std::map<FamilyKey, Family> m_families;
    /// By line: the family of a setting such as DATABASE_URL.
    std::map<std::size_t, std::string> m_urlFamilies;
};

std::vector<std::string> passwordFileFields(std::string_view line)
{
    std::vector<std::string> fields(1);
    bool isEscaped = false;
    for (const char character : line) {
        if (character == ':' && !isEscaped) {
            fields.emplace_back();
        } else if (character != '\\' || isEscaped) {
            fields.back() += character;
        }
        isEscaped = character == '\\' && !isEscaped;
    }
    return fields;
}

} // namespace

std::vector<Login> loginsIn(const Contents& contents)
{
    Families families(contents.settings);
    std::vector<Login> logins;
    for (const UrlMention& mention : contents.urls) {
        auto readings = readingsOfUrl(mention.url);
        const bool hasPassword = std::ranges::any_of(readings, &UrlLogin::hasPassword);
        for (UrlLogin& reading : readings) {
            const auto line = hasPassword ? std::optional(mention.line) : families.claimPasswordFor(mention);
            if (line && reading.hasPassword == hasPassword) {
                reading.login.lines = {*line};
                logins.push_back(std::move(reading.login));
            }
        }
    }
    families.appendTo(logins);
    return logins;
}

std::vector<Login> loginsInSql(std::string_view text)
{
    static const QRegularExpression givesPassword(
        R"re(\b(?:alter|create)\s+(?:role|user)\s+\\?"?([\w$.-]{1,63}+)[^;']{0,200}?\bpassword\s+E?'([^']{1,1024}))re",
        QRegularExpression::CaseInsensitiveOption);
    std::vector<Login> logins;
    std::size_t number = 0;
    for (const std::string_view line : splitLines(text)) {
        ++number;
        if (!mentions(line, "'")) {
            continue;
        }
        // With libedit, psql's history has this for a space.
        const QString statement = QString::fromStdString(std::string(line)).replace("\\040", " ");
        for (auto matches = givesPassword.globalMatch(statement); matches.hasNext();) {
            const QRegularExpressionMatch match = matches.next();
            if (isRealSecret(match.captured(2).toStdString())) {
                logins.push_back(
                    {.form = Login::Form::Ambient, .users = {match.captured(1).toStdString()}, .lines = {number}});
            }
        }
    }
    return logins;
}

std::vector<Login> loginsInPasswordFile(std::string_view text)
{
    constexpr std::size_t passwordField = 4;
    std::vector<Login> logins;
    std::size_t number = 0;
    for (const std::string_view line : splitLines(text)) {
        ++number;
        // libpq passes over a comment. An agent does not.
        const auto fields = passwordFileFields(line.substr(std::min(line.find_first_not_of("# \t"), line.size())));
        if (fields.size() > passwordField && !fields[passwordField].empty()) {
            logins.push_back({.hosts = {fields[0]},
                              .ports = {fields[1]},
                              .databases = {fields[2]},
                              .users = {fields[3]},
                              .lines = {number}});
        }
    }
    return logins;
}

} // namespace countersign::doctor

#include "catalog/NodeTree.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace countersign::catalog {

namespace {

/// Values of the server's CmdType and OnConflictAction.
constexpr Oid updateCommand = 2;
constexpr Oid insertCommand = 3;
constexpr Oid deleteCommand = 4;
constexpr Oid conflictUpdates = 2;
/// The values of SQLValueFunctionOp up to this one are dates and times.
constexpr Oid lastClockKeyword = 8;
/// The two forms of current_setting.
constexpr std::array<Oid, 2> settingReaders{2077, 3294};
/// A set of columns has each one's number plus this, which makes room for the system columns.
constexpr int columnOffset = 7;

/// A node whose closing brace is still to come.
struct OpenNode {
    std::string_view type;
    /// For a range table entry, or its permissions: the relation.
    Oid relation = 0;
    bool readsSetting = false;
    /// For such a call: the nodes opened directly within it, and a constant first argument.
    int children = 0;
    std::optional<std::string> firstArgument;
    /// For a variable.
    int column = 0;
    /// For a query.
    Oid target = 0;
    std::vector<Oid> rangeTable;
    std::vector<Command> commands;
};

template <typename Item>
void sortUnique(std::vector<Item>& items)
{
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

class NodeTreeReader {
public:
    explicit NodeTreeReader(std::string_view text)
        : m_rest(text)
    {
    }

    Code read()
    {
        std::string_view previous;
        for (std::string_view token = next(); !token.empty(); token = next()) {
            if (token == "{") {
                if (!m_open.empty()) {
                    ++m_open.back().children;
                }
                m_open.push_back({.type = next()});
                m_code.notifies = m_code.notifies || m_open.back().type.starts_with("NOTIFY");
            } else if (token == "}") {
                close();
            } else if (previous.starts_with(':') && !m_open.empty()) {
                readField(previous.substr(1), token);
            }
            previous = token;
        }
        for (auto* oids : {&m_code.functions, &m_code.operators, &m_code.coercions, &m_code.types}) {
            sortUnique(*oids);
        }
        sortUnique(m_code.relations);
        sortUnique(m_code.columns);
        sortUnique(m_code.ownColumns);
        return std::move(m_code);
    }

private:
    /// Names within a tree have their spaces and brackets escaped, so none can pass for a field and its value.
    std::string_view next()
    {
        const auto isSpace = [](char c) { return c == ' ' || c == '\n' || c == '\t'; };
        const auto isBracket = [](char c) { return c == '(' || c == ')' || c == '{' || c == '}'; };
        while (!m_rest.empty() && isSpace(m_rest.front())) {
            m_rest.remove_prefix(1);
        }
        std::size_t length = 0;
        while (length < m_rest.size() && !isSpace(m_rest[length]) && !isBracket(m_rest[length])) {
            length += m_rest[length] == '\\' ? 2U : 1U;
        }
        const std::string_view token = m_rest.substr(0, std::max<std::size_t>(length, 1));
        m_rest.remove_prefix(token.size());
        return token;
    }

    static Oid numberOf(std::string_view token)
    {
        Oid number = 0;
        std::from_chars(token.data(), token.data() + token.size(), number);
        return number;
    }

    void readField(std::string_view field, std::string_view value)
    {
        if (field == "opnos" && value == "(") {
            next();
            while (const Oid oid = numberOf(next())) {
                m_code.operators.push_back(oid);
            }
        } else if (value == "(" &&
                   (field == "funccoltypes" || (field == "coltypes" && m_open.back().type == "TABLEFUNC"))) {
            next();
            while (const Oid oid = numberOf(next())) {
                addType(oid, true);
            }
        } else if (field == "selectedCols" && value == "(") {
            next();
            while (const Oid member = numberOf(next())) {
                m_code.columns.push_back({m_open.back().relation, static_cast<int>(member) - columnOffset});
            }
        } else if (field == "varattno") {
            m_open.back().column = value.starts_with('-') ? -1 : static_cast<int>(numberOf(value));
        } else if (field == "varlevelsup" && std::ranges::count(m_open, "QUERY", &OpenNode::type) == numberOf(value)) {
            m_code.ownColumns.push_back(m_open.back().column);
        } else if (field == "constvalue" && numberOf(value) > 0) {
            readConstant();
        } else if (field == "op" && m_open.back().type == "SQLVALUEFUNCTION") {
            m_code.readsClock = m_code.readsClock || numberOf(value) <= lastClockKeyword;
        } else if (field == "hasForUpdate") {
            m_code.locksRows = m_code.locksRows || value == "true";
        } else if (const Oid number = numberOf(value)) {
            readNumber(field, number);
        }
    }

    /// A text is printed as its bytes in brackets, the first four of which are its length.
    void readConstant()
    {
        constexpr std::size_t headerBytes = 4;
        OpenNode* call = m_open.size() > 1 ? &m_open[m_open.size() - 2] : nullptr;
        if (!call || !call->readsSetting || call->children != 1 || next() != "[") {
            return;
        }
        std::string bytes;
        for (std::string_view token = next(); !token.empty() && token != "]"; token = next()) {
            bytes += static_cast<char>(numberOf(token));
        }
        if (bytes.size() > headerBytes) {
            call->firstArgument = bytes.substr(headerBytes);
        }
    }

    void readNumber(std::string_view field, Oid number)
    {
        OpenNode& node = m_open.back();
        if (field.ends_with("funcid") || field.ends_with("fnoid") || field.ends_with("InRangeFunc") ||
            field == "tsmhandler") {
            m_code.functions.push_back(number);
            node.readsSetting = node.readsSetting || std::ranges::count(settingReaders, number) > 0;
        } else if (field == "opno" || field == "eqop" || field == "sortop") {
            m_code.operators.push_back(number);
        } else if (field == "relid" && (node.type == "RANGETBLENTRY" || node.type == "RTEPERMISSIONINFO")) {
            node.relation = number;
        } else if (field == "resultRelation") {
            node.target = number;
        } else if (field == "commandType") {
            addCommand(number);
        } else if (field == "action" && node.type == "ONCONFLICTEXPR" && number == conflictUpdates) {
            addCommand(updateCommand);
        } else if (field == "typid" && node.type == "JSONRETURNING") {
            addType(number, true);
        } else if (field.ends_with("type") || field.ends_with("typeid")) {
            addType(number, node.type.starts_with("COERCE") && node.type != "COERCETODOMAINVALUE");
        }
    }

    void addType(Oid type, bool isMade)
    {
        if (isBuiltIn(type)) {
            return;
        }
        m_code.types.push_back(type);
        if (isMade) {
            m_code.coercions.push_back(type);
        }
    }

    OpenNode* innermostQuery()
    {
        const auto found =
            std::find_if(m_open.rbegin(), m_open.rend(), [](const OpenNode& node) { return node.type == "QUERY"; });
        return found == m_open.rend() ? nullptr : &*found;
    }

    /// A MERGE adds nothing by itself, and each of its actions adds its own command.
    void addCommand(Oid commandType)
    {
        OpenNode* query = innermostQuery();
        if (query && commandType >= updateCommand && commandType <= deleteCommand) {
            query->commands.push_back(commandType == updateCommand   ? Command::Update
                                      : commandType == insertCommand ? Command::Insert
                                                                     : Command::Delete);
        }
    }

    void close()
    {
        if (m_open.empty()) {
            return;
        }
        const OpenNode node = std::move(m_open.back());
        m_open.pop_back();
        if (node.readsSetting) {
            m_code.settingsRead.push_back(node.firstArgument);
        }
        if (node.relation != 0) {
            m_code.relations.push_back({node.relation, Command::Select});
        }
        if (OpenNode* query = node.type == "RANGETBLENTRY" ? innermostQuery() : nullptr) {
            query->rangeTable.push_back(node.relation);
        }
        const Oid target =
            node.target > 0 && node.target <= node.rangeTable.size() ? node.rangeTable[node.target - 1] : 0;
        for (const Command command : node.commands) {
            m_code.relations.push_back({target, command});
        }
    }

    std::string_view m_rest;
    std::vector<OpenNode> m_open;
    Code m_code;
};

} // namespace

Code readNodeTree(std::string_view text)
{
    return NodeTreeReader(text).read();
}

} // namespace countersign::catalog

#include "agent/SqlFile.h"

#include "model/Text.h"
#include "os/Files.h"

#include <fmt/core.h>

#include <istream>
#include <iterator>
#include <system_error>

namespace countersign::agent {
namespace {

std::string readBytes(const std::string& file, std::istream& standardInput)
{
    try {
        return file == "-" ? std::string(std::istreambuf_iterator(standardInput), {}) : os::readFile(file);
    } catch (const std::system_error& error) {
        throw SqlFileError(error.what());
    }
}

/// Another encoding is never guessed at, since a wrong guess would review other SQL than will run.
void requireUtf8(std::string_view text, std::string_view name)
{
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw SqlFileError(fmt::format("{} is UTF-16; save it as UTF-8, or use `iconv -f UTF-16 -t UTF-8`", name));
    }
    for (std::size_t line = 1; !text.empty();) {
        const auto codePoint = model::takeCharacter(text).codePoint;
        if (!codePoint) {
            throw SqlFileError(fmt::format("line {} of {} is not UTF-8; save it as UTF-8", line, name));
        }
        if (*codePoint == 0) {
            throw SqlFileError(fmt::format(
                "line {} of {} has a zero byte, as UTF-16 and binary files do; save it as UTF-8", line, name));
        }
        line += *codePoint == U'\n' ? 1U : 0U;
    }
}

} // namespace

std::string readSqlFile(const std::string& file, std::istream& standardInput)
{
    const std::string name = file == "-" ? "standard input" : file;
    const std::string bytes = readBytes(file, standardInput);
    const std::string_view text = os::withoutByteOrderMark(bytes);
    requireUtf8(text, name);
    if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
        throw SqlFileError(name + " holds no SQL");
    }
    return std::string(text);
}

std::string withUnixLineEnds(std::string_view sql)
{
    std::string result;
    for (; !sql.empty(); sql.remove_prefix(1)) {
        if (!sql.starts_with("\r\n")) {
            result += sql.front();
        }
    }
    return result;
}

} // namespace countersign::agent

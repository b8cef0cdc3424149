#pragma once

#include <iosfwd>
#include <stdexcept>
#include <string>
#include <string_view>

namespace countersign::agent {

/// The file cannot be read, or is not SQL text. The message names it and says what to do.
class SqlFileError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The UTF-8 text of `file`, or of `standardInput` for `-`, without a byte order mark. Line ends stay as they are,
/// since inside a literal they are data. Throws SqlFileError.
std::string readSqlFile(const std::string& file, std::istream& standardInput);

/// With LF for each CRLF, so that a file saved on Windows gets the same review. Not for SQL that will run.
std::string withUnixLineEnds(std::string_view sql);

} // namespace countersign::agent

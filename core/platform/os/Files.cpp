#include "os/Files.h"

#include "os/Draft.h"

#include <fcntl.h>

namespace countersign::os {

std::string readFile(const std::filesystem::path& file)
try {
    const FileDescriptor descriptor(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    if (!descriptor) {
        throwSystemError({});
    }
    return descriptor.readToEnd();
} catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot read " + file.string());
}

std::string readTextFile(const std::filesystem::path& file)
{
    return std::string(withoutByteOrderMark(readFile(file)));
}

std::string_view withoutByteOrderMark(std::string_view text)
{
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

void writeFile(const std::filesystem::path& file, std::string_view content, std::filesystem::perms mode)
try {
    const Draft draft(std::filesystem::weakly_canonical(file), mode);
    draft.append(content);
    draft.replace();
} catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot write " + file.string());
}

void createFile(const std::filesystem::path& file, std::string_view content, std::filesystem::perms mode)
try {
    const Draft draft(file, mode);
    draft.append(content);
    draft.create();
} catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot create " + file.string());
}

} // namespace countersign::os

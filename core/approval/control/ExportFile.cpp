#include "control/ExportFile.h"

#include "model/Encoding.h"
#include "os/Draft.h"

namespace countersign::control {

std::int64_t streamExport(const ExportSource& source, model::ExportFormat format,
                          const std::function<void(std::string_view)>& write)
{
    model::ExportQuery query{format};
    while (true) {
        const model::ExportPage page = source(query);
        write(page.text);
        if (!page.hasMore) {
            return page.last;
        }
        if (page.last <= query.after) {
            throw model::FormatError("the export's pages do not advance");
        }
        query.after = page.last;
    }
}

std::int64_t writeExport(const ExportSource& source, model::ExportFormat format, const std::filesystem::path& file)
try {
    const auto destination = std::filesystem::weakly_canonical(file);
    // Renaming the draft would replace a device or a pipe, not write to it.
    if (std::filesystem::exists(destination) && !std::filesystem::is_regular_file(destination)) {
        throw std::system_error(std::make_error_code(std::errc::operation_not_supported));
    }
    const os::Draft draft(destination, os::privateFile);
    const auto last = streamExport(source, format, [&draft](std::string_view text) { draft.append(text); });
    draft.replace();
    return last;
} catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot write " + file.string());
}

} // namespace countersign::control

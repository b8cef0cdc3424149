#include "SqlArgument.h"

#include "agent/SqlFile.h"

#include <iostream>

namespace countersign::cli {

void addSqlArgument(CLI::App* command, std::string& file)
{
    command->add_option("FILE", file, "The SQL, in UTF-8; - for standard input")->required();
}

std::string readSqlArgument(const std::string& file)
{
    try {
        return agent::readSqlFile(file, std::cin);
    } catch (const agent::SqlFileError& error) {
        throw UsageError(error.what());
    }
}

} // namespace countersign::cli

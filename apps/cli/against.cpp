#include <cstdio>

#include "command.hpp"
#include "sinew/pipeline/diagnosis.hpp"

namespace sinew::cli {

ExitStatus run_against(const Character& character, const std::string& obj_path,
                       const Moment& moment, bool json, Report& report) {
    const Diagnosis diagnosis = diagnose_engine(character, to_path(obj_path), moment, report);
    std::fputs((json ? describe_json(diagnosis) : describe(diagnosis)).c_str(), stdout);
    return diagnosis.mistakes.empty() ? done : found_fault;
}

}  // namespace sinew::cli

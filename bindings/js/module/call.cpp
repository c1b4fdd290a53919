// All that the module exports. Requests and replies are JSON, and no exception leaves it.

#include <stdexcept>

#include "jobs.hpp"

namespace sinew::js {
namespace {

/// Is told the progress, and returns whether to cancel.
using Watch = bool (*)(const char* task, double share);

/// An instance of the module has one thread, and runs one job at a time.
struct Instance {
    Session session;
    std::string reply;
    bool is_cancelled = false;
} instance;

std::string reply_to(const char* request, Watch watch) {
    instance.is_cancelled = false;
    Report watched;
    watched.watch([watch](std::string_view task, double share) {
        instance.is_cancelled = instance.is_cancelled || watch(std::string(task).c_str(), share);
    });
    watched.cancel_when([] { return instance.is_cancelled; });
    const auto out_of_memory = [] {
        return describe_json(Error(ErrorCode::too_large, "WebAssembly has too little memory for it",
                                   "Export less to each file, or use the `sinew` program."));
    };
    try {
        const Json result = run_job(Json::parse(request), watched, instance.session);
        return Json{{"result", result}}.dump(-1, ' ', false, Json::error_handler_t::replace);
    } catch (const Error& error) {
        return describe_json(error);
    } catch (const std::bad_alloc&) {
        return out_of_memory();
    } catch (const std::length_error&) {
        return out_of_memory();
    } catch (const Json::exception& error) {
        return describe_json(Error(ErrorCode::usage, error.what(), "Check the arguments' types."));
    } catch (const std::exception& error) {
        return describe_json(Error(ErrorCode::cannot_read, error.what(), ""));
    }
}

}  // namespace

/// The reply has `result` or `error`. It and its outputs last until `sinew_release`.
extern "C" const char* sinew_call(const char* request, Watch watch) {
    instance.reply = reply_to(request, watch);
    return instance.reply.c_str();
}

extern "C" void sinew_release() {
    std::string().swap(instance.reply);
    instance.session.outputs.clear();
}

}  // namespace sinew::js

#include "addon/notifier.h"

#include "support/shutdown.h"

namespace warpdock {
namespace {

struct Message {
  double ticket;
  std::optional<Failure> failure;
};

// Plain Node-API with results ignored: while a worker is terminated the env is null, or calls fail.
void deliver(napi_env env, napi_value callback, void*, void* data) {
  const std::unique_ptr<Message> message(static_cast<Message*>(data));
  napi_value receiver = nullptr;
  napi_value arguments[4] = {};
  if (!env || napi_get_undefined(env, &receiver) != napi_ok) return;
  napi_create_double(env, message->ticket, &arguments[0]);
  if (const auto& failure = message->failure) {
    napi_create_int32(env, static_cast<int>(failure->reason), &arguments[1]);
    napi_create_string_utf8(env, failure->what(), NAPI_AUTO_LENGTH, &arguments[2]);
    napi_create_int32(env, failure->device, &arguments[3]);
  }
  napi_call_function(env, receiver, callback, message->failure ? 4 : 1, arguments, nullptr);
}

}  // namespace

std::shared_ptr<Notifier> Notifier::create(Napi::Function callback) {
  Napi::Env env = callback.Env();
  auto notifier = std::make_shared<Notifier>();
  if (napi_create_threadsafe_function(env, callback, nullptr, Napi::String::New(env, "warpdock"), 0, 1,
                                      nullptr, nullptr, nullptr, deliver, &notifier->function_) != napi_ok) {
    throw Napi::Error::New(env);
  }
  notifier->keepProcessAlive(env, false);
  // Hooks run last first, so this one precedes the hook that destroys the threadsafe function.
  env.AddCleanupHook([notifier] {
    const std::lock_guard lock(notifier->mutex_);
    notifier->function_ = nullptr;
  });
  return notifier;
}

void Notifier::notify(double ticket, std::optional<Failure> failure) {
  const ExitGuard guard;
  const std::lock_guard lock(mutex_);
  if (!function_ || !guard.mayProceed()) return;
  auto* message = new Message{ticket, std::move(failure)};
  if (napi_call_threadsafe_function(function_, message, napi_tsfn_nonblocking) != napi_ok) delete message;
}

void Notifier::keepProcessAlive(napi_env env, bool keep) {
  if (function_) (keep ? napi_ref_threadsafe_function : napi_unref_threadsafe_function)(env, function_);
}

}  // namespace warpdock

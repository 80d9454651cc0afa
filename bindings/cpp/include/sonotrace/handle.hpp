// Results, references and owners.
#pragma once

#include <utility>

#include "sonotrace.h"

namespace sono {

// A value, or the reason why there is none. sono_last_error() has the details.
template <class T>
struct [[nodiscard]] Result {
    SonoResult code = SONO_OK;
    // All zeroes, or a null handle, unless `code` is SONO_OK.
    T value;

    explicit operator bool() const { return code == SONO_OK; }
    T& operator*() & { return value; }
    const T& operator*() const& { return value; }
    T operator*() && { return std::move(value); }
    T* operator->() { return &value; }
    const T* operator->() const { return &value; }
};

namespace detail {

// Calls a function whose last argument is its output.
template <class T, class Function, class... Arguments>
Result<T> get(Function function, Arguments... arguments) {
    Result<T> result;
    result.code = function(arguments..., &result.value);
    if (result.code != SONO_OK) {
        result.value = T{};
    }
    return result;
}

// As `get`, where the output is the handle of a `T`.
template <class T, class Function, class... Arguments>
Result<T> get_handle(Function function, Arguments... arguments) {
    const auto handle = get<typename T::Handle>(function, arguments...);
    return {handle.code, T(handle.value)};
}

}  // namespace detail

// Converts to its C handle, so it can be put in a def or passed to the C API.
template <class CHandle>
class Ref {
public:
    using Handle = CHandle;

    Ref() = default;
    Ref(Handle handle) : handle_(handle) {}

    Handle handle() const { return handle_; }
    operator Handle() const { return handle_; }
    // Not null. It may still be stale, which every call reports as SONO_ERROR_INVALID_HANDLE.
    explicit operator bool() const { return handle_.id != 0; }

protected:
    Handle handle_{};
};

// Destroys what it holds. It may outlive its world, which has then freed the object already.
template <class Reference>
class Owner : public Reference {
public:
    using Handle = typename Reference::Handle;

    Owner() = default;
    explicit Owner(Handle handle) : Reference(handle) {}
    Owner(const Owner&) = delete;
    Owner& operator=(const Owner&) = delete;
    Owner(Owner&& other) noexcept : Reference(other.release()) {}
    Owner& operator=(Owner&& other) noexcept {
        reset(other.release());
        return *this;
    }
    ~Owner() { reset(); }

    // Releases ownership without destroying the object. It then lasts as long as its world.
    Handle release() { return std::exchange(this->handle_, Handle{}); }

    void reset(Handle handle = {}) {
        if (this->handle_.id != 0) {
            this->destroy();
        }
        this->handle_ = handle;
    }
};

}  // namespace sono

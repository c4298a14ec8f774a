// Makes one call in C++, and writes its value in the form that the judge reads. It follows call.h.
// It includes no container, as a student's class may have the name of one.
#include <cxxabi.h>

#include <exception>
#include <type_traits>
#include <typeinfo>
#include <utility>

#define JUDGE_HAS(name, ...) \
    template <class T, class = void> struct name : std::false_type {}; \
    template <class T> struct name<T, std::void_t<__VA_ARGS__>> : std::true_type {};
JUDGE_HAS(judge_is_text, typename T::traits_type, decltype(std::declval<T &>().data()))
JUDGE_HAS(judge_is_range, decltype(std::declval<T &>().begin()))
JUDGE_HAS(judge_is_map, typename T::mapped_type)
JUDGE_HAS(judge_is_set, typename T::key_type)
JUDGE_HAS(judge_is_optional, decltype(std::declval<T &>().has_value()))
JUDGE_HAS(judge_is_tuple, decltype(std::tuple_size<T>::value))

template <class T> void judge_encode(T &&value, long length = -1);

template <class T> void judge_encode_all(const char *kind, T &items) {
    judge_put(kind);
    judge_put("([");
    for (auto &&item : items) {
        judge_encode(item);
        judge_put(",");
    }
    judge_put("])");
}

template <class T, std::size_t... Index> void judge_encode_tuple(T &items, std::index_sequence<Index...>) {
    using std::get;
    judge_put("tuple([");
    ((judge_encode(get<Index>(items)), judge_put(",")), ...);
    judge_put("])");
}

template <class T> void judge_encode_pointer(T *items, long length) {
    if constexpr (std::is_arithmetic_v<T>) {
        if (items && length >= 0) {
            judge_put("[");
            for (long index = 0; index < length; index++) judge_encode(items[index]), judge_put(",");
            return judge_put("]");
        }
    }
    judge_pointer(items);
}

template <class T> void judge_encode(T &&value, long length) {
    using Plain = std::remove_cv_t<std::remove_reference_t<T>>;
    using Decayed = std::decay_t<T>;
    if constexpr (std::is_same_v<Plain, bool>) judge_truth(value);
    else if constexpr (std::is_same_v<Plain, char>) judge_char(value);
    else if constexpr (std::is_same_v<Plain, float>) judge_float(value);
    else if constexpr (std::is_floating_point_v<Plain>) judge_double(value);
    else if constexpr (std::is_unsigned_v<Plain>) judge_unsigned(value);
    else if constexpr (std::is_integral_v<Plain> || std::is_enum_v<Plain>) judge_signed(static_cast<long long>(value));
    else if constexpr (std::is_null_pointer_v<Plain>) judge_put("null");
    else if constexpr (std::is_same_v<Decayed, char *> || std::is_same_v<Decayed, const char *>) judge_string(value);
    else if constexpr (std::is_array_v<Plain>) judge_encode_all("list", value);
    else if constexpr (std::is_pointer_v<Plain>) judge_encode_pointer(value, length);
    else if constexpr (judge_is_text<Plain>::value) judge_bytes(value.data(), value.size());
    else if constexpr (judge_is_range<Plain>::value)
        judge_encode_all(judge_is_map<Plain>::value ? "dict" : judge_is_set<Plain>::value ? "set" : "list", value);
    else if constexpr (judge_is_tuple<Plain>::value)
        judge_encode_tuple(value, std::make_index_sequence<std::tuple_size<Plain>::value>());
    else if constexpr (judge_is_optional<Plain>::value) value.has_value() ? judge_encode(*value) : judge_put("null");
    // An item of vector<bool> is such a proxy.
    else if constexpr (std::is_convertible_v<Plain, bool>) judge_truth(value);
    else static_assert(!sizeof(Plain), "the judge cannot compare a value of this type; call one of its members");
}

template <class T> void judge_return(long length, T &&value) {
    judge_open("returned ");
    judge_encode(value, length);
}

#define JUDGE_RETURN(length, call) judge_return(length, call)

// How the Itanium ABI lays out the type_info of a class with bases. Only GCC's library declares that.
struct judge_one_base {
    const void *table, *name;
    const std::type_info *base;
};
struct judge_several_bases {
    const void *table, *name;
    unsigned flags, count;
    struct {
        const std::type_info *type;
        long long offset;
    } first;
};

// A student's own strcmp may be linked in, so this calls nothing.
static bool judge_is_same(const char *one, const char *other) {
    while (*one && *one == *other) one++, other++;
    return *one == *other;
}

// Writes the name of a type, and those of its bases.
static void judge_put_kinds(const std::type_info *type) {
    char *name = abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr);
    judge_put(" ");
    for (const char *letter = name ? name : type->name(); *letter; letter++) {
        if (*letter != ' ') fputc(*letter, judge_result);
    }
    free(name);
    const char *layout = typeid(*type).name();
    if (judge_is_same(layout, "N10__cxxabiv120__si_class_type_infoE")) {
        judge_put_kinds(reinterpret_cast<const judge_one_base *>(type)->base);
    } else if (judge_is_same(layout, "N10__cxxabiv121__vmi_class_type_infoE")) {
        auto *several = reinterpret_cast<const judge_several_bases *>(type);
        for (unsigned index = 0; index < several->count; index++) judge_put_kinds((&several->first + index)->type);
    }
}

int main(int count, char **arguments) {
    try {
        judge_make(atol(arguments[count - 1]));
    } catch (...) {
        if (!judge_has_begun || judge_result) throw;
        judge_open("raised");
        judge_put_kinds(abi::__cxa_current_exception_type());
        try {
            throw;
        } catch (const std::exception &error) {
            fprintf(stderr, "what(): %s\n", error.what());
        } catch (...) {
        }
    }
    return judge_finish();
}

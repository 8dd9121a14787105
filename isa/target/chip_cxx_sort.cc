// std::sort for arrays of numbers, which libc++ leaves out of its headers from version 17 on.
#include <version>

#if _LIBCPP_VERSION >= 170000
#include <algorithm>
#include <functional>

_LIBCPP_BEGIN_NAMESPACE_STD

// Naming all three arguments picks the headers' own sort, and not the overloads that come here.
template <class Less, class Pointer>
void __sort(Pointer first, Pointer last, Less /*less*/) {
  ranges::less in_order;
  __sort_dispatch<_ClassicAlgPolicy, Pointer, ranges::less>(first, last, in_order);
}

#define SORT_OF(Number) \
  template void __sort<__less<Number>&, Number*>(Number*, Number*, __less<Number>&)
SORT_OF(char);
SORT_OF(wchar_t);
SORT_OF(signed char);
SORT_OF(unsigned char);
SORT_OF(short);
SORT_OF(unsigned short);
SORT_OF(int);
SORT_OF(unsigned);
SORT_OF(long);
SORT_OF(unsigned long);
SORT_OF(long long);
SORT_OF(unsigned long long);
SORT_OF(float);
SORT_OF(double);
SORT_OF(long double);

_LIBCPP_END_NAMESPACE_STD
#endif

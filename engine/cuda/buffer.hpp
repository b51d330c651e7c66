/* Memory that only ever grows, so that a slider move allocates nothing. */
#pragma once

#include <cstddef>
#include <cstdint>

enum class Memory : uint8_t
{
  DEVICE,
  HOST, /* for results: pinned, so that kernels can write there too */
};

template <typename Device, typename T, Memory PLACE = Memory::DEVICE> class Buffer
{
public:
  Buffer () = default;
  Buffer (const Buffer &) = delete;
  Buffer &operator= (const Buffer &) = delete;
  ~Buffer () { Device::release (items, PLACE); }

  /* Growing loses the contents. */
  T *
  reserve (size_t count)
  {
    return reserve_within (count, SIZE_MAX);
  }

  /* The same, never holding more than @most. */
  T *
  reserve_within (size_t count, size_t most)
  {
    if (count > capacity || capacity > most)
      {
        const size_t wanted = capacity == 0 || count + count / 4 > most ? count : count + count / 4;

        Device::release (items, PLACE);
        items = nullptr;
        capacity = 0;
        items = static_cast<T *> (Device::allocate (wanted * sizeof (T), PLACE));
        capacity = wanted;
      }
    return items;
  }

  T *
  get () const
  {
    return items;
  }

private:
  T *items = nullptr;
  size_t capacity = 0;
};

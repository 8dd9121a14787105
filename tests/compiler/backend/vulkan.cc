#include "tests/compiler/backend/vulkan.hpp"

#include <vulkan/vulkan.h>

#include <cstring>
#include <functional>
#include <stdexcept>

namespace traxlab::test {
namespace {

constexpr VkDescriptorType kStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

void check_vulkan(VkResult result) {
  if (result < 0) throw std::runtime_error("Vulkan error " + std::to_string(result));
}

/// One for the process: NVIDIA's driver fails once it has been unloaded some thirty times.
VkInstance the_instance() {
  static VkInstance instance = nullptr;
  if (instance != nullptr) return instance;
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
  check_vulkan(vkCreateInstance(&info, nullptr, &instance));
  return instance;
}

/// One dispatch, on the first queue of the device.
class ComputeRun {
 public:
  explicit ComputeRun(VulkanDevice kind) { open_device(kind); }
  ComputeRun(const ComputeRun&) = delete;
  ~ComputeRun() {
    for (; !undo_.empty(); undo_.pop_back()) undo_.back()();
  }

  const char* device_name() const { return properties_.deviceName; }

  /// Returns where the host sees it.
  void* make_buffer(VkDeviceSize bytes) {
    buffer_ = make(vkCreateBuffer, vkDestroyBuffer,
                   {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                    .size = bytes,
                    .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT});
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device_, buffer_, &needs);
    VkDeviceMemory memory = make(vkAllocateMemory, vkFreeMemory,
                                 {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .allocationSize = needs.size,
                                  .memoryTypeIndex = shared_memory_type(needs.memoryTypeBits)});
    check_vulkan(vkBindBufferMemory(device_, buffer_, memory, 0));
    void* mapped = nullptr;
    check_vulkan(vkMapMemory(device_, memory, 0, bytes, 0, &mapped));
    return mapped;
  }

  void make_pipeline(const std::string& spirv) {
    const VkDescriptorSetLayoutBinding binding = {0, kStorage, 1, VK_SHADER_STAGE_COMPUTE_BIT};
    set_layout_ = make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                       {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                        .bindingCount = 1,
                        .pBindings = &binding});
    layout_ = make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                   {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                    .setLayoutCount = 1,
                    .pSetLayouts = &set_layout_});
    VkShaderModule shader = make(vkCreateShaderModule, vkDestroyShaderModule,
                                 {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                  .codeSize = spirv.size(),
                                  .pCode = reinterpret_cast<const std::uint32_t*>(spirv.data())});
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = shader,
                  .pName = "main"},
        .layout = layout_};
    check_vulkan(vkCreateComputePipelines(device_, nullptr, 1, &info, nullptr, &pipeline_));
    undo_.emplace_back([this] { vkDestroyPipeline(device_, pipeline_, nullptr); });
  }

  void dispatch(std::uint32_t groups) {
    VkDescriptorSet set = bind_buffer();
    VkCommandBuffer commands = begin_commands();
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set, 0,
                            nullptr);
    vkCmdDispatch(commands, groups, 1, 1);
    const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                     VK_ACCESS_SHADER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &to_host, 0, nullptr, 0, nullptr);
    check_vulkan(vkEndCommandBuffer(commands));
    VkQueue queue = nullptr;
    vkGetDeviceQueue(device_, 0, 0, &queue);
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    check_vulkan(vkQueueSubmit(queue, 1, &submit, nullptr));
    check_vulkan(vkQueueWaitIdle(queue));
  }

 private:
  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
    Handle handle = nullptr;
    check_vulkan(create(device_, &info, nullptr, &handle));
    undo_.emplace_back([=, this] { destroy(device_, handle, nullptr); });
    return handle;
  }

  void find_device(VulkanDevice kind) {
    std::vector<VkPhysicalDevice> devices(16);
    std::uint32_t count = devices.size();
    check_vulkan(vkEnumeratePhysicalDevices(the_instance(), &count, devices.data()));
    for (std::uint32_t i = 0; i < count; ++i) {
      vkGetPhysicalDeviceProperties(physical_ = devices[i], &properties_);
      const bool is_software = properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
      if (is_software == (kind == VulkanDevice::kSoftware)) return;
    }
    throw std::runtime_error("Vulkan has no such device; Mesa's is in mesa-vulkan-drivers");
  }

  void open_device(VulkanDevice kind) {
    find_device(kind);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkPhysicalDeviceFeatures features = {.shaderFloat64 = VK_TRUE};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .pEnabledFeatures = &features};
    check_vulkan(vkCreateDevice(physical_, &info, nullptr, &device_));
    undo_.emplace_back([this] { vkDestroyDevice(device_, nullptr); });
  }

  std::uint32_t shared_memory_type(std::uint32_t allowed) const {
    constexpr auto kShared =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
    std::uint32_t type = 0;  // Vulkan promises that there is one
    while ((allowed >> type & 1) == 0 ||
           (memory.memoryTypes[type].propertyFlags & kShared) != kShared) {
      ++type;
    }
    return type;
  }

  VkDescriptorSet bind_buffer() {
    const VkDescriptorPoolSize size = {kStorage, 1};
    VkDescriptorPool pool = make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                 {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                  .maxSets = 1,
                                  .poolSizeCount = 1,
                                  .pPoolSizes = &size});
    const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              nullptr, pool, 1, &set_layout_};
    VkDescriptorSet set = nullptr;
    check_vulkan(vkAllocateDescriptorSets(device_, &info, &set));
    const VkDescriptorBufferInfo whole = {buffer_, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set,
                                        .descriptorCount = 1,
                                        .descriptorType = kStorage,
                                        .pBufferInfo = &whole};
    vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
    return set;
  }

  VkCommandBuffer begin_commands() {
    VkCommandPool pool = make(vkCreateCommandPool, vkDestroyCommandPool,
                              {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO});
    const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              nullptr, pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer commands = nullptr;
    check_vulkan(vkAllocateCommandBuffers(device_, &info, &commands));
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check_vulkan(vkBeginCommandBuffer(commands, &begin));
    return commands;
  }

  std::vector<std::function<void()>> undo_;
  VkPhysicalDevice physical_ = nullptr;
  VkPhysicalDeviceProperties properties_ = {};
  VkDevice device_ = nullptr;
  VkBuffer buffer_ = nullptr;
  VkDescriptorSetLayout set_layout_ = nullptr;
  VkPipelineLayout layout_ = nullptr;
  VkPipeline pipeline_ = nullptr;
};

}  // namespace

std::string run_compute_shader(VulkanDevice kind, const std::string& spirv, std::uint32_t groups,
                               std::vector<std::uint32_t>& words) {
  ComputeRun run(kind);
  const std::size_t bytes = words.size() * sizeof(std::uint32_t);
  void* const buffer = run.make_buffer(bytes);
  std::memcpy(buffer, words.data(), bytes);
  run.make_pipeline(spirv);
  run.dispatch(groups);
  std::memcpy(words.data(), buffer, bytes);
  return run.device_name();
}

}  // namespace traxlab::test

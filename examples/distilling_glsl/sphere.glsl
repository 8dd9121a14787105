// A sphere in the ue4 model, lit by an image. It follows the generated code, which has a function
// get_NAME(MdlState) for each of the model's parameters. The view is that of `material render`.
layout(std430, binding = 0) readonly buffer Resources { int resource_words[]; };
layout(std430, binding = 1) readonly buffer Tables { int read_only_words[]; };
layout(binding = 0) uniform sampler2D environment;
in vec2 place;
out vec4 radiance;

int mdl_resource_word(int index) { return resource_words[index]; }
int mdl_read_only_word(int index) { return read_only_words[index]; }

const float PI = 3.14159265;
const int POINTS = 4;       // in each pixel
const int DIRECTIONS = 64;  // for each lobe, at each of those

// From the mipmap level whose texels cover that solid angle.
vec3 light_from(vec3 direction, float solid_angle) {
  vec2 uv = vec2(atan(direction.z, direction.x) / (2.0 * PI),
                 asin(clamp(direction.y, -1.0, 1.0)) / PI);
  vec2 size = vec2(textureSize(environment, 0));
  float level = 0.5 * log2(solid_angle * size.x * size.y / (4.0 * PI));
  return textureLod(environment, uv + 0.5, level).rgb;
}

// Hammersley's points, shared out among a pixel's points.
vec2 spread(int point, int direction) {
  uint i = uint(point * DIRECTIONS + direction);
  return vec2(float(bitfieldReverse(i)) * exp2(-32.0),
              (float(i) + 0.5) / float(POINTS * DIRECTIONS));
}

vec3 about(vec3 normal, float cosine, float turn) {
  vec3 across = normalize(cross(abs(normal.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0), normal));
  float sine = sqrt(max(1.0 - cosine * cosine, 0.0));
  return normal * cosine +
         sine * (across * cos(2.0 * PI * turn) + cross(normal, across) * sin(2.0 * PI * turn));
}

float fifth_power(float cosine) { return pow(clamp(1.0 - cosine, 0.0, 1.0), 5.0); }
float schlick(float facing, float cosine) { return mix(facing, 1.0, fifth_power(cosine)); }

float unmasked(float alpha, float cosine) {
  return 2.0 * cosine / (cosine + sqrt(mix(cosine * cosine, 1.0, alpha * alpha)));
}

// What a GGX lobe with Schlick's curve reflects: `facing` and `grazing` are the curve's ends.
vec3 glossy(vec3 normal, vec3 eye, float roughness, vec3 facing, float grazing, int point) {
  float alpha = max(roughness * roughness, 1e-3), to_eye = max(dot(normal, eye), 1e-3);
  vec3 sum = vec3(0.0);
  for (int i = 0; i < DIRECTIONS; ++i) {
    vec2 xi = spread(point, i);
    float tilt = sqrt((1.0 - xi.x) / (1.0 + (alpha * alpha - 1.0) * xi.x));
    vec3 facet = about(normal, tilt, xi.y), light = reflect(-eye, facet);
    float to_light = dot(normal, light), halfway = dot(eye, facet);
    if (to_light <= 0.0 || halfway <= 0.0) continue;
    float root = alpha / mix(1.0, alpha * alpha, tilt * tilt);
    float pdf = root * root * tilt / (4.0 * PI * halfway);
    sum += light_from(light, 1.0 / (pdf * float(POINTS * DIRECTIONS))) *
           mix(facing, vec3(grazing), fifth_power(halfway)) *
           (unmasked(alpha, to_eye) * unmasked(alpha, to_light) * halfway / (tilt * to_eye));
  }
  return sum / float(DIRECTIONS);
}

// The light on a white diffuse lobe, less what the gloss above it takes.
vec3 matte(vec3 normal, vec3 eye, float specular, float reflectivity, int point) {
  vec3 sum = vec3(0.0);
  for (int i = 0; i < DIRECTIONS; ++i) {
    vec2 xi = spread(point, i);
    float cosine = sqrt(1.0 - xi.x);
    sum += light_from(about(normal, cosine, xi.y), 0.02) *
           (1.0 - specular * schlick(reflectivity, min(cosine, dot(normal, eye))));
  }
  return sum / float(DIRECTIONS);
}

MdlState state_at(vec3 normal) {
  MdlState state;
  state.position = state.normal = state.geom_normal = normal;
  state.text_coords[0] = vec3(0.5 + atan(normal.x, normal.z) / PI, 0.5 + asin(normal.y) / PI, 0.0);
  state.tangent_u[0] = normalize(vec3(normal.z, 0.0, -normal.x));
  state.tangent_v[0] = cross(normal, state.tangent_u[0]);
  for (int row = 0; row < 3; ++row) {
    state.world_to_object[row] = state.object_to_world[row] = mat4(1.0)[row];
  }
  state.animation_time = 0.0;
  state.object_id = state.ro_data_segment = 0;
  state.meters_per_scene_unit = 1.0;
  state.motion = state.direction = vec3(0.0);
  return state;
}

vec3 shade(MdlState state, vec3 eye, int point) {
  vec3 base = get_base_color(state), normal = get_normal(state);
  float metallic = get_metallic(state), coat = get_clearcoat(state);
  float specular = get_specular(state), reflectivity = get_reflectivity(state);
  vec3 light = glossy(normal, eye, get_roughness(state),
                      mix(vec3(specular * reflectivity), base, metallic),
                      mix(specular, 1.0, metallic), point);
  light += (1.0 - metallic) * base * matte(normal, eye, specular, reflectivity, point);
  if (coat > 0.0) {
    vec3 top = get_clearcoat_normal(state);
    light = light * (1.0 - coat * schlick(0.04, dot(top, eye))) +
            coat * glossy(top, eye, get_clearcoat_roughness(state), vec3(0.04), 1.0, point);
  }
  return light + get_emission(state) / PI;
}

void main() {
  const vec3 BACK = vec3(0.0, 0.352, 0.936), UP = vec3(0.0, BACK.z, -BACK.y), EYE = 6.0 * BACK;
  vec2 pixel = vec2(dFdx(place.x), dFdy(place.y));
  vec3 sum = vec3(0.0);
  for (int point = 0; point < POINTS; ++point) {
    vec2 within = vec2(point, (2 * point + point / 2) % 4) / 4.0 - 0.375;
    vec2 at = 0.42 * (place + within * pixel - vec2(0.5, 0.52));
    vec3 ray = normalize(vec3(at.x, 0.0, 0.0) + UP * at.y - BACK);
    vec3 nearest = EYE - ray * dot(EYE, ray), light = light_from(ray, 1e-9);
    if (dot(nearest, nearest) < 1.0) {
      MdlState state = state_at(normalize(nearest - ray * sqrt(1.0 - dot(nearest, nearest))));
      light = mix(light, shade(state, -ray, point), clamp(get_opacity(state), 0.0, 1.0));
    }
    sum += light;
  }
  radiance = vec4(sum / float(POINTS), 1.0);
}

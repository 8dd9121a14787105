// What every physical distribution function must satisfy. All are seeded, and take milliseconds.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "tests/compiler/lobes/scatterer.hpp"

namespace traxlab::test {

/// The mean weight of evenly spread samples, specular ones included. For an EDF, its power.
Triple albedo(const Scatterer& scatterer, Triple k1, int samples = 4096);

/// In a white furnace, each channel of the albedo is within the bounds.
testing::AssertionResult passes_furnace(const Scatterer& scatterer, Triple k1, double least = 0,
                                        double most = 1.01);

/// Each sample is a unit vector on the side that its event says, and has the density and the weight
/// that evaluate and pdf give there.
testing::AssertionResult samples_agree(const Scatterer& scatterer, Triple k1);

/// Samples are spread as pdf says, by Pearson's test on cells that are small where samples are
/// dense. And pdf and evaluate integrate to what the samples add up to, so no light goes unsampled.
testing::AssertionResult passes_chi_square(const Scatterer& scatterer, Triple k1);

/// f(k1, k2) over the square of the IOR on k2's side stays the same when the two are swapped.
testing::AssertionResult is_reciprocal(const Scatterer& scatterer, double tolerance = 2e-3);

/// Nothing is NaN, infinite or negative, for directions along, across and behind the normals, and
/// for random numbers at the ends of their range.
testing::AssertionResult stays_finite(const Scatterer& scatterer);

/// `setting` with normals that lean, tangents that are useless, and IORs of 1, 0 and more.
std::vector<Setting> awkward_settings(const Setting& setting = {});

/// For messages.
std::string text_of(const Setting& setting);

/// From near the normal, oblique, grazing, and from behind.
std::vector<Triple> usual_views();

/// Furnace, agreement and chi-square from each of `usual_views`, and `stays_finite`. Reciprocity is
/// apart, since not every model has it.
testing::AssertionResult is_sound(const Scatterer& scatterer, double least_albedo = 0,
                                  double most_albedo = 1.01);

}  // namespace traxlab::test

// The header at the start of global memory, as word addresses: `loadi(0, TRAX_NUM_SAMPLES)`. The
// numbers and names are SimTRaX's. A START_ word holds the address of a region.
#pragma once

#define TRAX_XRES 1
#define TRAX_INV_XRES 2  // float
#define TRAX_F_XRES 3    // float
#define TRAX_YRES 4
#define TRAX_INV_YRES 5  // float
#define TRAX_F_YRES 6    // float
#define TRAX_START_FB 7
#define TRAX_START_SCENE 8  // the BVH's root
#define TRAX_START_MATLS 9
#define TRAX_START_CAMERA 10
#define TRAX_START_BG 11
#define TRAX_START_LIGHT 12
#define TRAX_START_PERMUTE 13
#define TRAX_END_MEMORY 14  // the first free word
#define TRAX_MEM_SIZE 15    // the last word
#define TRAX_RAY_DEPTH 16
#define TRAX_NUM_SAMPLES 17
#define TRAX_EPSILON 18  // float
#define TRAX_START_HAMMERSLEY 19
#define TRAX_START_INPUTS 20  // --param and --data, or 0; unused in SimTRaX
#define TRAX_NUM_NODES 21
#define TRAX_START_COSTS 22
#define TRAX_LOG2_THREADS_PER_L2 23  // rounded down; nameless in SimTRaX
#define TRAX_START_ALT_BVH 24        // the wide BVH's root, or -1
#define TRAX_THREADS_PER_L2 25       // nameless in SimTRaX
#define TRAX_START_SUBTREE_SIZES 26
#define TRAX_START_NODE_FLAGS 27  // nameless in SimTRaX
#define TRAX_START_TRIANGLES 28
#define TRAX_NUM_TRIANGLES 29
#define TRAX_START_TEX_COORDS 30
#define TRAX_START_ZBUFFER 31
#define TRAX_START_PARENT_POINTERS 32
#define TRAX_START_SUBTREE_IDS 33
#define TRAX_NUM_SUBTREES 34
#define TRAX_NUM_TMS 35            // for each L2
#define TRAX_START_NORMALS 36      // nameless in SimTRaX
#define TRAX_NUM_NODE_SUBTREES 37  // nameless in SimTRaX
#define TRAX_PACK_SPLIT_AXIS 38
#define TRAX_NUM_MATLS 39
#define TRAX_NUM_PIXELS 40             // nameless in SimTRaX
#define TRAX_TRIANGLES_STORE_EDGES 41  // 0 or 1; always 0 in SimTRaX

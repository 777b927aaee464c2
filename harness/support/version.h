// The release. Generated cases may change with it; stored formats have versions of their own.
#ifndef EDGEWISE_SUPPORT_VERSION_H
#define EDGEWISE_SUPPORT_VERSION_H

#define EDGEWISE_VERSION "0.11.0"

#endif

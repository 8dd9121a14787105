description: The default TM with ray-box and ray-triangle pipelines, and a traversal unit
extends: rt-pipelines
tm.units.traversal.count: 1

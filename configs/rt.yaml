description: The default TM with ray-box, ray-triangle and traversal units
tm:
  units:
    raybox: {count: 2}
    raytri: {count: 1}
    traversal: {count: 1}

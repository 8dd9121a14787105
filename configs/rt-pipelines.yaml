description: The default TM with ray-box and ray-triangle pipelines
tm:
  units:
    raybox: {count: 2}
    raytri: {count: 1}

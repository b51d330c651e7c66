#include "render/scene.h"

struct ScImageCache
{
  ScPicture *picture, *image;
  const ScColourMap *colours;
  ScContrast contrast;
  ScScale scale;
  ScViewport view;
  uint32_t *pixels; /* only once the same is painted twice, so that panning pays for no copy */
};

static void
clear (ScImageCache *cache)
{
  g_clear_pointer (&cache->picture, sc_picture_unref);
  g_clear_pointer (&cache->image, sc_picture_unref);
  g_clear_pointer (&cache->pixels, g_free);
}

ScImageCache *
sc_image_cache_new (void)
{
  return g_new0 (ScImageCache, 1);
}

void
sc_image_cache_free (ScImageCache *cache)
{
  clear (cache);
  g_free (cache);
}

static bool
fits (const ScImageCache *cache, const ScScene *scene, const ScViewport *view)
{
  const ScViewport *was = &cache->view;

  return cache->picture == scene->picture && cache->image == sc_scene_image (scene)
         && cache->colours == scene->colours && cache->contrast.low == scene->contrast.low
         && cache->contrast.high == scene->contrast.high && cache->scale == scene->scale
         && was->zoom == view->zoom && was->centre.x == view->centre.x
         && was->centre.y == view->centre.y && was->width == view->width
         && was->height == view->height && was->arrangement == view->arrangement;
}

void
sc_paint_cached_image (const ScPainter *painter)
{
  const ScScene *scene = painter->scene;
  ScImageCache *cache = scene->cache;
  const size_t width = (size_t) painter->view.width, height = (size_t) painter->view.height;

  if (!fits (cache, scene, &painter->view))
    {
      clear (cache);
      *cache = (ScImageCache){ sc_picture_ref (scene->picture),
                               sc_picture_ref (sc_scene_image (scene)),
                               scene->colours,
                               scene->contrast,
                               scene->scale,
                               painter->view,
                               NULL };
      sc_paint_image (painter);
      return;
    }
  if (cache->pixels == NULL)
    {
      ScPainter own = *painter;

      own.pixels = cache->pixels = g_new (uint32_t, width * height);
      own.stride = width;
      sc_paint_image (&own);
    }
  for (size_t y = 0; y < height; y++)
    memcpy (painter->pixels + y * painter->stride, cache->pixels + y * width,
            width * sizeof *cache->pixels);
}

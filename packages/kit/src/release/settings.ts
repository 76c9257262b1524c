/** Machine code for each. The last also has PTX, for cards that come later. */
export const RELEASE_ARCHITECTURES: readonly string[] = [
  '75-real',
  '80-real',
  '86-real',
  '89-real',
  '90-real',
  '100-real',
  '120',
];

/** The build's variables for a release: every architecture, compressed, and stripped. */
export const RELEASE_ENVIRONMENT = {
  WARPDOCK_CUDA: 'on',
  CUDAARCHS: RELEASE_ARCHITECTURES.join(';'),
  CUDAFLAGS: '--compress-mode=size',
  CXXFLAGS: '',
  LDFLAGS: '-s',
};
